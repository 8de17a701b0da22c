"""Request and reply. A `ShoutanError` raised by the responder is raised again in the caller."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from nats.aio.msg import Msg

from shoutan_common.bus import BUS_ERRORS, TRACE_HEADER, Bus
from shoutan_common.bus.subjects import ROUTES
from shoutan_common.errors import BUSY, UNFORESEEN, ShoutanError, Unavailable
from shoutan_common.logs import trace_id
from shoutan_common.messages import Call, Reply

if TYPE_CHECKING:
    from shoutan_common.runtime import Runtime

log = logging.getLogger(__name__)

C = TypeVar("C", bound=Call[Any])

STATUS_HEADER = "Error-Status"


async def ask(bus: Bus, call: Call[Reply], patience: float = 10) -> Reply:
    subject, headers = ROUTES[type(call)].subject, {TRACE_HEADER: trace_id.get()}
    try:
        reply = await bus.nats.request(subject, call.model_dump_json().encode(), patience, headers=headers)
    except BUS_ERRORS:
        raise Unavailable(BUSY) from None
    if status := (reply.headers or {}).get(STATUS_HEADER):
        error = ShoutanError(reply.data.decode())
        error.status, error.retryable = int(status), int(status) >= 500
        raise error
    return reply_type(type(call)).model_validate_json(reply.data)


def reply_type(call: type[Call[Reply]]) -> type[Reply]:
    generic: Any = next(base for base in call.__mro__ if base.__name__.startswith("Call["))
    return generic.__pydantic_generic_metadata__["args"][0]  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Responder(Generic[C, Reply]):
    call: type[C]
    handle: Callable[["Runtime", C], Awaitable[Reply]]
    concurrency: int = 500  # Past this, callers are refused at once.

    async def listen(self, runtime: "Runtime") -> None:
        running: set[asyncio.Task[None]] = set()

        async def accept(request: Msg) -> None:
            task = asyncio.create_task(self._respond(runtime, request, len(running) >= self.concurrency))
            running.add(task)
            task.add_done_callback(running.discard)

        route = ROUTES[self.call]
        await runtime.bus.nats.subscribe(route.subject, queue=route.consumer, cb=accept)

    async def _respond(self, runtime: "Runtime", request: Msg, overloaded: bool) -> None:
        trace_id.set((request.headers or {}).get(TRACE_HEADER, ""))
        headers = None
        try:
            if overloaded:
                raise Unavailable(BUSY)
            body = (await self.handle(runtime, self.call.model_validate_json(request.data))).model_dump_json()
        except ShoutanError as error:
            body, headers = str(error), {STATUS_HEADER: str(error.status)}
        except Exception:
            log.exception("responder raised", extra={"subject": request.subject})
            body, headers = UNFORESEEN, {STATUS_HEADER: "500"}
        await runtime.bus.nats.publish(request.reply, body.encode(), headers=headers)
