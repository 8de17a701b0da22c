"""Parents asking, and what they see."""

import asyncio
import random
import time
from dataclasses import dataclass

import aiohttp

from benchmarks.hall.model import CHUNKS, GAP_SECONDS, WORD

TURN_SECONDS = 4.4


@dataclass
class Seen:
    first_card: float | None = None
    first_word: float = float("inf")  # Stays so unless the whole answer arrives.

    @property
    def whole(self):
        return self.first_word < float("inf")


async def ask(http, url, headers, question):
    seen, began, received, first_word = Seen(), time.perf_counter(), b"", None
    async with http.post(url, json={"content": question}, headers=headers) as response:
        while data := await response.content.readany():
            received += data
            if first_word is None:
                elapsed = time.perf_counter() - began
                seen.first_card = seen.first_card or (elapsed if b"event: card" in received else None)
                if b"event: delta" in received:
                    first_word = elapsed
                    await _look_away(response)
    deltas = [event for event in received.decode().split("\n\n") if "event: delta" in event]
    if "".join(deltas).count(WORD) == CHUNKS and b"event: done" in received:
        seen.first_word = first_word
    return seen


async def _look_away(response):
    """Reading each chunk would take more of the two cores from a system that sends more of them."""
    if response.connection and (transport := response.connection.transport):
        transport.pause_reading()
        await asyncio.sleep((CHUNKS - 1) * GAP_SECONDS)
        if not transport.is_closing():
            transport.resume_reading()


async def crowd(seats, questions, streams, turns, spread=TURN_SECONDS):
    """Hold `streams` streams for `turns` turns each. A seat is a URL and headers, and is used once."""
    rng = random.Random(streams)
    timeout = aiohttp.ClientTimeout(total=60)
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=timeout) as http:

        async def parent(index):
            await asyncio.sleep(spread * index / streams)
            try:
                return [await ask(http, *seats.pop(), rng.choice(questions)) for _ in range(turns)]
            except (aiohttp.ClientError, TimeoutError):
                return [Seen()] * turns

        return [seen for each in await asyncio.gather(*map(parent, range(streams))) for seen in each]
