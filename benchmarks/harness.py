"""The real system under `shoutan up`, and ways to time it."""

import statistics
import tempfile
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil

from shoutan_testing.client import Client
from shoutan_testing.launch import Launch


@asynccontextmanager
async def launched(*arguments, **settings):
    """Yields the launch and an admin's client. Settings are given as keywords, such as `llm_model`."""
    environment = {f"SHOUTAN_{name.upper()}": str(value) for name, value in settings.items()}
    with tempfile.TemporaryDirectory() as folder:
        launch = Launch(Path(folder))
        launch.environment |= {"SHOUTAN_RATE_LIMITS": "off"} | environment
        try:
            launch.up(*arguments)
            async with Client(launch.url, launch.admin_token) as admin:
                yield launch, admin
        finally:
            launch.stop()


async def guest(launch, client=None):
    client = client or Client(launch.url)
    client.headers["Authorization"] = f"Bearer {(await client.ok('POST', '/api/auth/guest'))['token']}"
    return client


async def median_ms(action, times=21):
    samples = []
    for _ in range(times):
        started = time.perf_counter()
        await action()
        samples.append(time.perf_counter() - started)
    return statistics.median(samples) * 1_000


def cpu_seconds(processes):
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total


def cpu_meter(find_processes):
    """A function that gives the CPU seconds used from now on, also by processes that start later."""
    before = cpu_seconds(find_processes())
    return lambda: cpu_seconds(find_processes()) - before


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
