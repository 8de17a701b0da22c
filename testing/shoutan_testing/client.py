"""The API as its users call it."""

import asyncio
import inspect
import json
import time
from dataclasses import dataclass
from pathlib import Path

import httpx2

SAMPLES = Path(__file__).with_name("samples")


async def eventually(probe, seconds=20):
    """Poll until `probe` gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while True:
        found = probe()
        if found := await found if inspect.isawaitable(found) else found:
            return found
        assert time.monotonic() < deadline, f"still {found!r} after {seconds} s"
        await asyncio.sleep(0.02)


@dataclass
class Event:
    id: int
    name: str
    data: dict


class Answer(list):
    """The events of one stream."""

    @classmethod
    async def read(cls, response):
        assert response.status_code == 200, await response.aread()
        return cls(
            [Event(int(e.id), e.event, json.loads(e.data)) async for e in httpx2.EventSource(response)]
        )

    def all(self, name):
        return [event.data for event in self if event.name == name]

    @property
    def text(self):
        return "".join(delta["text"] for delta in self.all("delta"))


class Client(httpx2.AsyncClient):
    def __init__(self, url, token=None, verify=False):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=url, headers=headers, timeout=30, trust_env=False, verify=verify)

    async def ok(self, method, path, **options):
        response = await self.request(method, path, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    async def create_tournament(self, name="测试赛", publish=True):
        tournament = (await self.ok("POST", "/api/admin/tournaments", json={"name": name}))["id"]
        if publish:
            await self.ok("POST", f"/api/admin/tournaments/{tournament}/publish")
        return tournament

    async def upload(self, tournament, file, **fields):
        """Import a path or a (name, bytes) pair, and return the import once it has ended."""
        file = (file.name, file.read_bytes()) if isinstance(file, Path) else file
        data = {"tournament_id": tournament, **fields}
        return await self.imported(
            (await self.ok("POST", "/api/admin/imports", files={"file": file}, data=data))["id"]
        )

    async def imported(self, import_id):
        async def ended():
            state = await self.ok("GET", f"/api/admin/imports/{import_id}")
            return state["status"] not in ("queued", "running") and state

        return await eventually(ended, 60)

    async def open_conversation(self, tournament):
        return (await self.ok("POST", "/api/conversations", json={"tournament_id": tournament}))["id"]

    async def ask(self, conversation, content, **options):
        path = f"/api/conversations/{conversation}/messages"
        async with self.stream("POST", path, json={"content": content}, **options) as response:
            return await Answer.read(response)
