"""A browser that asks for a page gets its error as a page, in the words of the problem details."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from fastapi import Request, Response

from shoutan_gateway.pages.rendering import render

Handler = Callable[[Request, Any], Awaitable[Response]]


def with_error_pages(handlers: dict[Any, Handler]) -> dict[Any, Any]:
    return {kind: partial(_answer, handler) for kind, handler in handlers.items()}


async def _answer(handler: Handler, request: Request, error: Exception) -> Response:
    response = await handler(request, error)
    if request.scope["path"].startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return response
    problem = json.loads(bytes(response.body))
    return render(request, "pages/error.html", status_code=response.status_code, problem=problem)
