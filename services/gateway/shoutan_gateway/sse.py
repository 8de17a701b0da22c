"""An answer's frames as a server-sent event stream: each one once, in order, from any point."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Annotated, Self
from uuid import UUID

from fastapi import Header
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from shoutan_common.bus import Bus
from shoutan_common.bus.answers import AnswerReader
from shoutan_common.bus.answers.frames import OPENING_ID, frame, frames_of, id_of, is_final
from shoutan_common.errors import ShoutanError
from shoutan_common.messages.answers import AnswerEvent, Failed

HEARTBEAT_SECONDS = 10
OUTAGE_SECONDS = 60  # Without the database, after which a silent stream is ended.
HEARTBEAT = b": heartbeat\n\n"
HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}

LastEventId = Annotated[int, Header(alias="Last-Event-ID", ge=0, le=2**31)]
# Gives the stored transcript, or None while the turn runs. It is asked only after a silence or a gap.
Transcript = Callable[[], Awaitable[bytes | None]]


class AnswerResponse(StreamingResponse):
    media_type = "text/event-stream"

    def __init__(
        self, opening: AnswerEvent, reader: AnswerReader, transcript: Transcript, after: int | None = None
    ) -> None:
        """Without `after`, the turn is new and `reader` has heard all of it."""
        super().__init__(self._frames(opening), headers=HEADERS)
        self._reader = reader
        self._transcript = transcript
        self._after = after
        self._heard_at = time.monotonic()  # Of the turn, from NATS or the database.

    @classmethod
    async def resume(
        cls, bus: Bus, turn_id: UUID, opening: AnswerEvent, transcript: Transcript, after: int
    ) -> Self:
        reader = AnswerReader(bus, turn_id)
        await reader.open()
        return cls(opening, reader, transcript, after)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await self._reader.close()

    async def _frames(self, opening: AnswerEvent) -> AsyncIterator[bytes]:
        if not self._after:
            yield frame(OPENING_ID, opening)
        seen, behind = self._after or OPENING_ID, self._after is not None
        while True:
            frames = [] if behind else await self._reader.next_frames(HEARTBEAT_SECONDS)
            fresh = _following(frames, seen)
            if not frames or id_of(frames[-1]) > seen + len(fresh):
                if (rest := await self._stored_after(seen)) is not None:
                    yield rest
                    return
                fresh = _following(await self._reader.backlog(), seen)
            seen, behind = seen + len(fresh), False
            if fresh:
                self._heard_at = time.monotonic()
            yield b"".join(fresh) or HEARTBEAT
            if fresh and is_final(fresh[-1]):
                return

    async def _stored_after(self, seen: int) -> bytes | None:
        try:
            transcript = await self._transcript()
            self._heard_at = time.monotonic()
        except ShoutanError as error:
            if error.retryable and time.monotonic() - self._heard_at < OUTAGE_SECONDS:
                return None  # The turn may well go on, and its frames come by NATS.
            return frame(seen + 1, Failed(message=str(error)))
        if transcript is None:
            return None
        *frames, last = frames_of(transcript)
        # If a worker and NATS died together, the ending was numbered without the frames before it.
        ending = [last] if id_of(last) != self._after else []
        return b"".join([data for data in frames if id_of(data) > seen] + ending)


def _following(frames: list[bytes], seen: int) -> list[bytes]:
    """The frames that come next after `seen`, up to the first gap."""
    fresh: list[bytes] = []
    for data in frames:
        if id_of(data) == seen + len(fresh) + 1:
            fresh.append(data)
    return fresh
