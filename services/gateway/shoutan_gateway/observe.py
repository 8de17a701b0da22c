"""Gives each request its trace id, a log line and a timing."""

import logging
import time
from uuid import uuid4

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shoutan_common.logs import trace_id

log = logging.getLogger(__name__)

SECONDS = Histogram("shoutan_http_seconds", "Time until the response begins", ["route", "status"])


class ObserveRequests:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        trace_id.set(uuid4().hex)

        async def observed_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", trace_id.get().encode())]
                _record(scope, message["status"], time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, observed_send)


def _record(scope: Scope, status: int, seconds: float) -> None:
    route = getattr(scope.get("route"), "path", "unmatched")  # The template, so that labels stay few.
    SECONDS.labels(route, status).observe(seconds)
    level = logging.DEBUG if scope["method"] == "GET" else logging.INFO
    log.log(level, "request", extra={"method": scope["method"], "route": route, "status": status})
