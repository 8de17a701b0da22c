"""Exchanges a staff token for a cookie, so that a page never has to keep the token."""

from fastapi import Request, Response

from shoutan_common.errors import Unauthorized
from shoutan_common.runtime import Runtime
from shoutan_gateway.auth.audit import audited
from shoutan_gateway.auth.callers import CONSOLE_COOKIE
from shoutan_gateway.auth.staff import SESSION_LIFETIME, Staff, close_session, open_session, staff_with_token


async def log_in(runtime: Runtime, request: Request, response: Response, token: str) -> Staff:
    staff = await staff_with_token(runtime, token)
    if staff is None:
        raise Unauthorized("令牌不对，或者已经过期。")
    async with audited(runtime.db, request, staff):
        session = await open_session(runtime, staff)
    response.set_cookie(
        CONSOLE_COOKIE,
        session,
        max_age=int(SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:"),
    )
    return staff


async def log_out(runtime: Runtime, request: Request, response: Response) -> None:
    await close_session(runtime, request.cookies.get(CONSOLE_COOKIE, ""))
    response.delete_cookie(CONSOLE_COOKIE)
