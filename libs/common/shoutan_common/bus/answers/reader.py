"""A gateway's end of an answer."""

import asyncio
from contextlib import suppress
from uuid import UUID

from nats.aio.msg import Msg

from shoutan_common.bus import BUS_ERRORS, Bus
from shoutan_common.bus.streams import ANSWERS
from shoutan_common.bus.subjects import answer_subject


class AnswerReader:
    """Hears the frames that are published once it is open, so open it before the job is published."""

    def __init__(self, bus: Bus, turn_id: UUID) -> None:
        self._bus = bus
        self._subject = answer_subject(turn_id)
        self._frames: list[bytes] = []
        self._arrived = asyncio.Event()

    async def open(self) -> None:
        async def keep(delivery: Msg) -> None:
            self._frames.append(delivery.data)
            self._arrived.set()

        self._subscription = await self._bus.nats.subscribe(self._subject, cb=keep)

    async def next_frames(self, patience: float) -> list[bytes]:
        """All that have arrived; none if the wait for the first was in vain."""
        timer = asyncio.get_running_loop().call_later(patience, self._arrived.set)
        await self._arrived.wait()
        timer.cancel()
        self._arrived.clear()
        frames, self._frames = self._frames, []
        return frames

    async def backlog(self) -> list[bytes]:
        """The frames so far, as far as NATS still has them."""
        frames, sequence = [], 0
        with suppress(*BUS_ERRORS):  # "Not found" marks the end.
            while True:
                kept = await self._bus.jetstream.get_msg(ANSWERS, sequence + 1, self._subject, next=True)
                frames.append(kept.data or b"")
                sequence = kept.seq or 0
        return frames

    async def close(self) -> None:
        with suppress(*BUS_ERRORS):
            await self._subscription.unsubscribe()
