"""A turn's events, from its worker to any gateway.

The worker writes finished SSE frames, so a gateway only copies bytes. A plain publish reaches live readers,
a memory stream captures it for those who come later, and the worker stores the whole transcript at the end.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Self
from uuid import UUID

import orjson
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from shoutan_common.bus import BUS_ERRORS, Bus
from shoutan_common.bus.streams import ANSWERS
from shoutan_common.bus.subjects import answer_subject, stop_subject
from shoutan_common.db import Queries
from shoutan_common.messages.answers import AnswerEvent, Delta, Done, Failed, Replace

OPENING_ID = 1  # The gateway's own first event.
_FINAL_LINES = {f"event: {event.event}".encode() for event in (Done, Failed)}


def frame(event_id: int, event: AnswerEvent) -> bytes:
    return f"id: {event_id}\nevent: {event.event}\ndata: {event.model_dump_json()}\n\n".encode()


def id_of(data: bytes) -> int:
    return int(data[4 : data.index(b"\n")])


def is_final(data: bytes) -> bool:
    return data.split(b"\n", 2)[1] in _FINAL_LINES


def frames_of(transcript: bytes) -> list[bytes]:
    return [data + b"\n\n" for data in transcript.split(b"\n\n")[:-1]]


async def backlog(bus: Bus, turn_id: UUID) -> list[bytes]:
    """The frames so far, as far as NATS still has them."""
    frames, sequence = [], 0
    with suppress(*BUS_ERRORS):  # "Not found" marks the end.
        while True:
            kept = await bus.jetstream.get_msg(ANSWERS, sequence + 1, answer_subject(turn_id), next=True)
            frames.append(kept.data or b"")
            sequence = kept.seq or 0
    return frames


async def request_stop(bus: Bus, turn_id: UUID) -> None:
    """Heard only by a worker that has begun the turn. For one that has not, mark the turn's row first."""
    await bus.nats.publish(stop_subject(turn_id))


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
    @asynccontextmanager
    async def open(cls, bus: Bus, turn_id: UUID) -> AsyncIterator[Self]:
        """A writer that hears `request_stop`."""
        writer = cls(bus, turn_id)

        async def stop(_: Msg) -> None:
            writer.stop()

        subscription = await bus.nats.subscribe(stop_subject(turn_id), cb=stop)
        try:
            yield writer
        finally:
            await _unsubscribe(subscription)

    @classmethod
    async def take_over(cls, bus: Bus, turn_id: UUID) -> Self:
        """Continue a stream that another worker began."""
        writer = cls(bus, turn_id)
        for data in await backlog(bus, turn_id):
            writer._frames.append(data)
            writer._last_id = id_of(data)
        for name, event in writer.sent():
            if name in (Delta.event, Replace.event):
                writer.text = (writer.text if name == Delta.event else "") + str(event["text"])
        return writer

    def sent(self) -> list[tuple[str, dict[str, object]]]:
        """Each event so far, as its name and its data."""
        lines = (data.split(b"\n") for data in self._frames)
        return [(name[7:].decode(), orjson.loads(event[6:])) for _, name, event, *_ in lines]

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


class AnswerReader:
    """The frames that are published from now on."""

    def __init__(self, bus: Bus, turn_id: UUID) -> None:
        self._bus = bus
        self._turn_id = turn_id
        self._frames: asyncio.Queue[bytes] = asyncio.Queue()

    async def open(self) -> None:
        async def keep(delivery: Msg) -> None:
            self._frames.put_nowait(delivery.data)

        self._subscription = await self._bus.nats.subscribe(answer_subject(self._turn_id), cb=keep)

    async def next_frames(self, patience: float) -> list[bytes]:
        """All that have arrived; none if the wait for the first was in vain."""
        try:
            async with asyncio.timeout(patience):
                first = await self._frames.get()
        except TimeoutError:
            return []
        return [first, *(self._frames.get_nowait() for _ in range(self._frames.qsize()))]

    async def backlog(self) -> list[bytes]:
        return await backlog(self._bus, self._turn_id)

    async def close(self) -> None:
        await _unsubscribe(self._subscription)


@asynccontextmanager
async def listen(bus: Bus, turn_id: UUID) -> AsyncIterator[AnswerReader]:
    """Send the job inside this block, so that no frame is missed. The reader stays open unless it raises."""
    reader = AnswerReader(bus, turn_id)
    await reader.open()
    try:
        yield reader
    except BaseException:
        await reader.close()
        raise


async def _unsubscribe(subscription: Subscription) -> None:
    with suppress(*BUS_ERRORS):
        await subscription.unsubscribe()
