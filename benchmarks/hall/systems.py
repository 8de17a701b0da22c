"""Starting each system under test. A system gives its processes, and seats to ask from."""

import asyncio
import os
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from benchmarks.harness import guest
from shoutan_common.net import free_port
from shoutan_testing.client import eventually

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


class Shoutan:
    name = "shoutan"

    def __init__(self, launch, tournament, log_in=guest):
        self._launch, self._tournament, self._log_in = launch, tournament, log_in

    def processes(self):
        return [psutil.Process(self._launch.process.pid), *self._launch.descendants()]

    async def seats(self, count):
        """Each question is a new parent's first, as the peers keep no history."""
        client, seats = await self._log_in(self._launch), []
        for _ in range(count):
            await self._log_in(self._launch, client)
            conversation = await client.open_conversation(self._tournament)
            url = f"{self._launch.url}/api/conversations/{conversation}/messages"
            seats.append((url, {"Authorization": client.headers["Authorization"]}))
        await client.aclose()
        return seats


class Peer:
    def __init__(self, name, server, port, launch):
        self.name = name
        self._server, self._port, self._launch = server, port, launch

    def processes(self):
        """Its own, and the PostgreSQL that serves its tools."""
        database = [each for each in self._launch.descendants() if each.name() == "postgres"]
        return [self._server, *self._server.children(recursive=True), *database]

    async def seats(self, count):
        return [(f"http://127.0.0.1:{self._port}/ask", {})] * count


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
        yield Peer(name, server, port, launch)
