"""FastAPI reads a body before it runs the guards. This asks for the caller first when the body is large."""

from collections.abc import Iterator

from fastapi import HTTPException, Request
from fastapi.dependencies.models import Dependant
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shoutan_common.errors import ShoutanError
from shoutan_gateway.auth.callers import find_staff, find_user
from shoutan_gateway.auth.guards import any_staff, any_user

SMALL_BODY_BYTES = 64 * 1024


class RefuseStrangersEarly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        known = False

        async def receive_once_known() -> Message:  # By the first call, the router has chosen the route.
            nonlocal known
            if not known:
                known = True
                await _know_caller(request)
            return await receive()

        await self._app(scope, receive_once_known if _may_be_large(request) else receive, send)


def dependencies_of(dependant: Dependant) -> Iterator[object]:
    for dependency in dependant.dependencies:
        yield dependency.call
        yield from dependencies_of(dependency)


def _may_be_large(request: Request) -> bool:
    headers = request.headers
    return "transfer-encoding" in headers or int(headers.get("content-length", 0)) > SMALL_BODY_BYTES


async def _know_caller(request: Request) -> None:
    dependant = getattr(request.scope.get("route"), "dependant", None)
    guards = list(dependencies_of(dependant)) if dependant else []
    try:
        if any_staff in guards:
            await find_staff(request.app.state.runtime, request)
        elif any_user in guards:
            await find_user(request.app.state.runtime, request)
    except ShoutanError as error:  # FastAPI lets only an HTTPException out of the reading of a body.
        raise HTTPException(error.status, str(error), {"WWW-Authenticate": "Bearer"}) from None
