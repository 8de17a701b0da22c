"""Finds the caller from a request's headers alone."""

from urllib.parse import urlsplit
from uuid import UUID

from fastapi import Request
from fastapi.security import HTTPBearer

from shoutan_common.errors import Forbidden, Unauthorized
from shoutan_common.runtime import Runtime
from shoutan_gateway.auth.staff import Staff, staff_with_session, staff_with_token
from shoutan_gateway.auth.tokens import owner_of

CONSOLE_COOKIE = "shoutan_console"

bearer = HTTPBearer(auto_error=False)


def changes_state(request: Request) -> bool:
    return request.method not in ("GET", "HEAD")


async def find_user(runtime: Runtime, request: Request) -> UUID:
    if (sent := await bearer(request)) and (user_id := await owner_of(runtime.db, sent.credentials)):
        return user_id
    raise Unauthorized("请先登录。")


async def find_staff(runtime: Runtime, request: Request) -> Staff:
    staff = None
    if sent := await bearer(request):
        staff = await staff_with_token(runtime, sent.credentials)
    elif session := request.cookies.get(CONSOLE_COOKIE):
        if changes_state(request) and not _from_our_page(runtime, request):
            raise Forbidden("这个请求不是从管理后台的页面发出的。")
        staff = await staff_with_session(runtime, session)
    if staff is None:
        raise Unauthorized("需要管理员或裁判的令牌。")
    return staff


def _from_our_page(runtime: Runtime, request: Request) -> bool:
    """A browser adds the cookie to other pages' requests too, but it says where they come from."""
    if site := request.headers.get("sec-fetch-site"):  # Sent only over HTTPS and to localhost.
        return site == "same-origin"
    ours = (request.headers.get("host"), urlsplit(runtime.settings.public_url or "").netloc or None)
    return request.headers.get("origin", "").partition("://")[2] in ours
