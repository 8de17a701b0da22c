"""A worker's end of an answer."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Self
from uuid import UUID

from shoutan_common.bus import BUS_ERRORS, Bus
from shoutan_common.bus.answers.frames import OPENING_ID, event_of, frame, id_of
from shoutan_common.bus.answers.reader import AnswerReader
from shoutan_common.bus.subjects import answer_subject
from shoutan_common.db import Queries
from shoutan_common.messages.answers import AnswerEvent, Delta, Done, Failed, Replace


class AnswerWriter:
    def __init__(self, bus: Bus, turn_id: UUID) -> None:
        self.text = ""
        self.stopped = False
        self._bus = bus
        self._subject = answer_subject(turn_id)
        self._frames: list[bytes] = []
        self._last_id = OPENING_ID
        self._interruption: asyncio.Timeout | None = None

    @classmethod
    async def take_over(cls, bus: Bus, turn_id: UUID) -> Self:
        """Continue a stream that another worker began."""
        writer = cls(bus, turn_id)
        for data in await AnswerReader(bus, turn_id).backlog():
            writer._frames.append(data)
            writer._last_id = id_of(data)
        for name, event in writer.sent():
            if name in (Delta.event, Replace.event):
                writer.text = (writer.text if name == Delta.event else "") + event["text"]
        return writer

    def sent(self) -> list[tuple[str, dict[str, Any]]]:
        """Each event so far, as its name and its data."""
        return [event_of(data) for data in self._frames]

    async def send(self, event: AnswerEvent) -> None:
        await self._publish(self._append(event))

    async def say(self, text: str) -> None:
        if text:
            self.text += text
            await self.send(Delta(text=text))

    async def replace(self, text: str) -> None:
        self.text = text
        await self.send(Replace(text=text))

    async def end(self, tx: Queries, event: Done | Failed) -> bytes:
        """Send the last event once `tx` commits. Returns the transcript, for the caller to store in `tx`."""
        last = self._append(event)
        await tx.after_commit(lambda: self._publish(last))
        return b"".join(self._frames)

    def stop(self) -> None:
        if self._interruption and not self.stopped:
            self._interruption.reschedule(0)
        self.stopped = True

    @asynccontextmanager
    async def until_stopped(self) -> AsyncIterator[None]:
        """Leave the block quietly as soon as the answer is stopped."""
        try:
            async with asyncio.timeout(0 if self.stopped else None) as self._interruption:
                yield
        except TimeoutError:
            if not self.stopped:
                raise
        finally:
            self._interruption = None

    def _append(self, event: AnswerEvent) -> bytes:
        self._last_id += 1
        self._frames.append(frame(self._last_id, event))
        return self._frames[-1]

    async def _publish(self, data: bytes) -> None:
        with suppress(*BUS_ERRORS):  # Readers then get it from the transcript.
            await self._bus.nats.publish(self._subject, data)
