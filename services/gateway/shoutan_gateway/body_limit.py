"""Starlette's limit on request bodies, with its plain-text refusal turned into problem details."""

from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shoutan_common.messages.imports import MAX_UPLOAD_BYTES
from shoutan_gateway.problems import too_large

MAX_BODY_BYTES = 1024 * 1024  # Routes that take files state their own `max_body_size`.
MAX_FORM_BYTES = MAX_UPLOAD_BYTES + 64 * 1024  # One file, and the fields beside it.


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
                await too_large(scope)(scope, receive, send)
            elif not refused:
                await send(message)

        await self._app(scope, receive, reword)
