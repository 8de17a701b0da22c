"""Starting each system under test. A system gives its processes, and seats to ask from."""

import asyncio
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.harness import guest
from shoutan_common.net import free_port
from shoutan_testing.client import eventually
from shoutan_testing.launch import Launch

ROOT = Path(__file__).parents[2]
PEERS = {
    "agno": ["agno==3.1.10", "openai[aiohttp]"],
    "trpc_agent": ["trpc-agent-py==1.2.5"],
    "pydantic_ai": ["pydantic-ai-slim[openai]==2.85.0", "openai[aiohttp]"],
}


@asynccontextmanager
async def child(command, port, environment=None):
    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    process = await asyncio.create_subprocess_exec(*command, env=os.environ | (environment or {}), cwd=ROOT)
    try:
        await eventually(listening, 120)
        yield psutil.Process(process.pid)
    finally:
        process.terminate()
        await process.wait()


@dataclass
class Shoutan:
    launch: Launch
    tournament: str
    log_in: Callable = guest
    name = "shoutan"

    def processes(self):
        return [psutil.Process(self.launch.process.pid), *self.launch.descendants()]

    async def seats(self, count):
        """Each question is a new parent's first, as the peers keep no history."""
        client, seats = await self.log_in(self.launch), []
        for _ in range(count):
            await self.log_in(self.launch, client)
            conversation = await client.open_conversation(self.tournament)
            url = f"{self.launch.url}/api/conversations/{conversation}/messages"
            seats.append((url, {"Authorization": client.headers["Authorization"]}))
        await client.aclose()
        return seats


@dataclass
class Peer:
    launch: Launch
    name: str
    server: psutil.Process
    port: int
    batched: bool = False

    def processes(self):
        """Its own alone: PostgreSQL's share of its tools is not counted against it."""
        return [self.server, *self.server.children(recursive=True)]

    async def seats(self, count):
        return [(f"http://127.0.0.1:{self.port}/ask?batched={self.batched}", {})] * count


def install(name):
    """Each peer has its own environment, apart from the product's."""
    uv, venv = Path(sys.executable).with_name("uv"), ROOT / ".venv" / "peers" / name
    if not venv.exists():
        subprocess.run([uv, "venv", "-q", "-p", sys.executable, venv], check=True)
    subprocess.run(
        [uv, "pip", "install", "-q", "--compile", "-p", venv, *PEERS[name], "-e", ROOT], check=True
    )
    return venv / "bin" / "python"


@asynccontextmanager
async def peer(name, launch, tournament):
    port = free_port()
    database = launch.addresses["SHOUTAN_DATABASE_URL"]
    environment = {"PEER": name, "TOURNAMENT": tournament, "SHOUTAN_DATABASE_URL": database}
    environment |= launch.environment | {"AGNO_TELEMETRY": "false", "OTEL_SDK_DISABLED": "true"}
    command = [install(name), "-m", "uvicorn", "benchmarks.hall.peer_app:app", "--port", str(port)]
    command += ["--workers", "2", "--log-level", "warning", "--timeout-keep-alive", "75"]
    command += ["--timeout-worker-healthcheck", "60", "--timeout-graceful-shutdown", "1"]
    async with child(command, port, environment) as server:
        yield Peer(launch, name, server, port)
