"""A patient client: it tries again when told to, and resumes a broken stream."""

import asyncio
import json
from contextlib import suppress

import httpx2

from shoutan_testing.client import Answer, Event

PAUSE_SECONDS = 0.5
# Three heartbeats of a stream, and more than the gateway waits for any service.
SILENCE_SECONDS = 35
BROKEN = (httpx2.NetworkError, httpx2.RemoteProtocolError)


class TryAgain(Exception):
    pass


class User:
    """Any status but a success, 429 or 503 is a failure, and so is a long silence."""

    def __init__(self, http, gateways, token=None):
        self._http = http
        self._gateways = gateways  # An endless iterator, as a load balancer would choose.
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    async def call(self, method, path, **options):
        while True:
            with suppress(TryAgain, *BROKEN):
                async with self._open(method, path, **options) as response:
                    await _require_success(response)
                    return json.loads(await response.aread())
            await asyncio.sleep(PAUSE_SECONDS)

    async def poll(self, path, while_in):
        while True:
            if (state := await self.call("GET", path))["status"] not in while_in:
                return state
            await asyncio.sleep(PAUSE_SECONDS)

    async def stream(self, path, turns_path, **options):
        answer = Answer()
        while True:
            if answer:
                turn = answer[0].data.get("turn_id") or answer[0].data["id"]
                last = {"Last-Event-ID": str(answer[-1].id)}
                opening = self._open("GET", f"{turns_path}/{turn}/events", headers=last)
            else:
                opening = self._open("POST", path, **options)
            with suppress(TryAgain, *BROKEN):
                async with opening as response:
                    await _require_success(response)
                    async for event in httpx2.EventSource(response):
                        answer.append(Event(int(event.id), event.event, json.loads(event.data)))
                assert answer[-1].name in ("done", "error"), "a stream closed without its last event"
            if answer and answer[-1].name in ("done", "error"):
                return answer
            await asyncio.sleep(PAUSE_SECONDS)

    def _open(self, method, path, headers=(), **options):
        url, headers = next(self._gateways) + path, self._headers | dict(headers)
        return self._http.stream(method, url, headers=headers, timeout=SILENCE_SECONDS, **options)


async def _require_success(response):
    if not response.is_success:
        await response.aread()
        assert response.status_code in (429, 503), (
            f"{response.status_code} {response.url.path} {response.text}"
        )
        raise TryAgain
