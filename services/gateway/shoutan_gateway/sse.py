"""An answer's frames as a server-sent event stream."""

from collections.abc import AsyncIterator

from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from shoutan_common.bus.answers import OPENING_ID, AnswerReader, frame, is_final
from shoutan_common.messages.answers import AnswerEvent

HEARTBEAT_SECONDS = 10


class AnswerResponse(StreamingResponse):
    media_type = "text/event-stream"

    def __init__(self, opening: AnswerEvent, reader: AnswerReader) -> None:
        super().__init__(
            self._frames(opening), headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        )
        self._reader = reader

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await self._reader.close()

    async def _frames(self, opening: AnswerEvent) -> AsyncIterator[bytes]:
        yield frame(OPENING_ID, opening)
        while True:
            data = await self._reader.next_frame(HEARTBEAT_SECONDS)
            yield data or b": heartbeat\n\n"
            if data and is_final(data):
                return
