"""A turn's events, from its worker to the gateway.

The worker writes finished SSE frames, so the gateway only copies bytes. A plain publish reaches live
readers, and a memory stream captures it for those who come later.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Self
from uuid import UUID

from nats.aio.subscription import Subscription
from nats.js.errors import NotFoundError

from shoutan_common.bus import BUS_ERRORS, Bus
from shoutan_common.bus.streams import ANSWERS
from shoutan_common.bus.subjects import answer_subject
from shoutan_common.messages.answers import AnswerEvent, Delta, Done, Failed

OPENING_ID = 1  # The gateway's own first event.
_FINAL_LINES = {f"event: {event.event}".encode() for event in (Done, Failed)}


def frame(event_id: int, event: AnswerEvent) -> bytes:
    return f"id: {event_id}\nevent: {event.event}\ndata: {event.model_dump_json()}\n\n".encode()


def is_final(data: bytes) -> bool:
    return data.split(b"\n", 2)[1] in _FINAL_LINES


class AnswerWriter:
    def __init__(self, bus: Bus, turn_id: UUID, last_id: int = OPENING_ID) -> None:
        self._bus = bus
        self._subject = answer_subject(turn_id)
        self._last_id = last_id
        self.text = ""

    @classmethod
    async def take_over(cls, bus: Bus, turn_id: UUID) -> Self:
        """Continue a stream that another worker began."""
        try:
            last = await bus.jetstream.get_last_msg(ANSWERS, answer_subject(turn_id))
        except NotFoundError:
            return cls(bus, turn_id)
        return cls(bus, turn_id, int((last.data or b"").split(maxsplit=2)[1]))

    async def send(self, event: AnswerEvent) -> None:
        self._last_id += 1
        await self._bus.nats.publish(self._subject, frame(self._last_id, event))

    async def say(self, text: str) -> None:
        self.text += text
        await self.send(Delta(text=text))


class AnswerReader:
    def __init__(self, subscription: Subscription) -> None:
        self._subscription = subscription

    async def next_frame(self, patience: float) -> bytes | None:
        try:
            return (await self._subscription.next_msg(patience)).data
        except TimeoutError:
            return None

    async def close(self) -> None:
        with suppress(*BUS_ERRORS):
            await self._subscription.unsubscribe()


@asynccontextmanager
async def listen(bus: Bus, turn_id: UUID) -> AsyncIterator[AnswerReader]:
    """Send the job inside this block, so that no frame is missed. The reader stays open unless it raises."""
    reader = AnswerReader(await bus.nats.subscribe(answer_subject(turn_id)))
    try:
        yield reader
    except BaseException:
        await reader.close()
        raise
