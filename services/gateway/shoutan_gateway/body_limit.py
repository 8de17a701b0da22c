"""Starlette's limit on request bodies, with its plain-text refusal turned into problem details."""

from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shoutan_gateway.problems import STATUS_DETAILS, problem

MAX_BODY_BYTES = 1024 * 1024  # Routes that take files state their own `max_body_size`.


class LimitBodies:
    def __init__(self, app: ASGIApp) -> None:
        self._app = RequestBodyLimitMiddleware(app, MAX_BODY_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = False

        async def reword(message: Message) -> None:
            nonlocal refused
            if message.get("status") == 413 and dict(message["headers"])[b"content-type"].startswith(
                b"text/"
            ):
                refused = True
                await problem(413, STATUS_DETAILS[413])(scope, receive, send)
            elif not refused:
                await send(message)

        await self._app(scope, receive, reword)
