"""`python -m benchmarks.hall [SYSTEM...]`, where a system is shoutan, wechat or a peer.

With MOST_STREAMS=0 it leaves out the search for the streams held, which is most of its time.
"""

import asyncio
import csv
import json
import os
import resource
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from uuid import uuid4

import uvloop

from benchmarks.hall.crowd import crowd
from benchmarks.hall.model import NEEDS_A_TOOL
from benchmarks.hall.systems import PEERS, Shoutan, child, peer
from benchmarks.harness import cpu_seconds, guest, launched, print_table
from shoutan.demo import SHEETS
from shoutan_common.net import free_port
from shoutan_testing.client import Client
from shoutan_testing.wechat import FakeWeChat

PATIENCE_SECONDS = 1.5
MOST_STREAMS = int(os.environ.get("MOST_STREAMS", 1_600))
COLUMNS = [
    "First card (ms)",
    "First word (ms)",
    "Model calls",
    "Prompt tokens",
    "CPU a turn (ms)",
    "Streams held",
]


def opponents():
    """From each demo group's latest sheet, for players whose name is theirs alone."""
    latest = {sheet.name.partition("-round")[0]: sheet for sheet in sorted(SHEETS.iterdir())}
    games = [(row[3], row[8]) for sheet in latest.values() for row in list(csv.reader(sheet.open()))[3:]]
    seen = Counter(name for game in games for name in game)
    pairs = [pair for game in games if "轮空" not in game for pair in (game, game[::-1])]
    return {name: other for name, other in pairs if seen[name] == 1 and other not in name}


async def measure(system, questions, model, capacity=True):
    async def run(streams, turns, **options):
        return await crowd(await system.seats(streams * turns), questions, streams, turns, **options)

    await run(20, 1, spread=0.5)  # Warms every process.
    alone = await run(15, 1, spread=3)

    seats = await system.seats(100)
    await model.post("/totals")
    processes = system.processes()
    before = cpu_seconds(processes)
    seen = await crowd(seats, questions, 50, 2)
    await asyncio.sleep(0.3)  # For billing to finish.
    cpu = cpu_seconds(processes) - before
    totals = await model.ok("POST", "/totals")
    assert all(each.first_word < 60 for each in alone + seen), "an answer did not arrive whole"

    cards = [each.first_card for each in alone if each.first_card]
    return [
        round(statistics.median(cards) * 1_000, 1) if cards else "",
        round(statistics.median(each.first_word for each in alone) * 1_000),
        totals["calls"] / len(seen),
        totals["prompt_tokens"] // len(seen),
        round(cpu / len(seen) * 1_000, 1),
        await most_streams(run) if capacity and MOST_STREAMS else "not measured",
    ]


async def most_streams(run):
    """Double until the first word's p95 passes the limit, then halve the gap twice."""

    async def holds(streams):
        waits = sorted(each.first_word for each in await run(streams, 2))
        return waits[int(len(waits) * 0.95)] < PATIENCE_SECONDS

    held, failed = 0, 100
    while failed <= MOST_STREAMS and await holds(failed):
        held, failed = failed, failed * 2
    for _ in range(2):
        middle = (held + failed) // 2
        held, failed = (middle, failed) if await holds(middle) else (held, middle)
    return held


async def compare(names, questions, model, settings):
    rows = {}
    async with launched("--demo", **settings) as (launch, admin):
        tournament = (await admin.ok("GET", "/api/tournaments"))[0]["id"]
        if "shoutan" in names:
            ours = Shoutan(launch, tournament)
            rows["Shoutan"] = await measure(ours, questions, model)
            rows["Shoutan, with a tool call"] = await measure(
                ours, [q + NEEDS_A_TOOL for q in questions], model
            )
        for name in [name for name in names if name in PEERS]:
            async with peer(name, launch, tournament) as system:
                rows[name] = await measure(system, questions, model)
    return rows


async def on_wechat(questions, model, settings):
    async def log_in(launch, client=None):
        client = client or await guest(launch)
        token = (await client.ok("POST", "/api/auth/wechat", json={"code": wechat.login(uuid4().hex)}))[
            "token"
        ]
        client.headers["Authorization"] = f"Bearer {token}"
        return client

    with FakeWeChat().running() as wechat:
        wechat.delay = 0.15
        named = {name.removeprefix("SHOUTAN_"): value for name, value in wechat.environment.items()}
        async with launched("--demo", **settings, **named) as (launch, admin):
            system = Shoutan(launch, (await admin.ok("GET", "/api/tournaments"))[0]["id"], log_in)
            return await measure(system, questions, model, capacity=False)


async def main(names, answers):
    port, questions = free_port(), [f"{name}下一轮对谁" for name in opponents()]
    url = f"http://127.0.0.1:{port}"
    settings = {"llm_base_url": f"{url}/v1", "llm_model": "scripted", "daily_budget_yuan": 100_000}
    command = [sys.executable, "-m", "benchmarks.hall.model", str(port), answers]
    async with child(command, port), Client(url) as model:
        rows = await compare(names, questions, model, settings)
        if "wechat" in names:
            rows["Shoutan, for a WeChat user"] = await on_wechat(questions, model, settings)
    print_table(["System", *COLUMNS], [[name, *row] for name, row in rows.items()])


if __name__ == "__main__":
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (min(10_240, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard)
    )
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "opponents.json")
        answers.write_text(json.dumps(opponents()))
        uvloop.run(main(sys.argv[1:] or ["shoutan", *PEERS, "wechat"], answers))
