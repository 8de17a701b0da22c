"""The organisers' pages. They only read: their forms are sent to the API, which checks and audits them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from shoutan_common.errors import Unauthorized
from shoutan_gateway.auth.callers import find_staff
from shoutan_gateway.auth.guards import public
from shoutan_gateway.console import imports, operations, tournaments
from shoutan_gateway.console.pages import Page, login_page
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.tournaments.lookup import Search

router = APIRouter(prefix="/admin", include_in_schema=False)
for part in (tournaments, imports, operations):
    router.include_router(part.router)


@router.get("", dependencies=[public])
async def home(runtime: RuntimeDep, request: Request, search: Annotated[Search, Query()]) -> Response:
    try:
        staff = await find_staff(runtime, request)
    except Unauthorized:
        return login_page(request, 200)
    return await tournaments.home(Page(runtime, request, staff), search)
