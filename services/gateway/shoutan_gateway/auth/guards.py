"""Who may call. Every route names one of the guards at the end of this file."""

from collections.abc import AsyncIterator
from contextlib import nullcontext
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Request

from shoutan_common.errors import Forbidden
from shoutan_gateway.auth.audit import audited
from shoutan_gateway.auth.callers import bearer, changes_state, find_staff, find_user
from shoutan_gateway.auth.staff import Staff
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.safety.rate_limits import WRITES_BY_USER, limiter_of

InSchema = Annotated[object, Depends(bearer)]  # Marks the route in the OpenAPI schema as needing a token.


async def any_user(runtime: RuntimeDep, request: Request, _: InSchema) -> UUID:
    user_id = await find_user(runtime, request)
    if changes_state(request):
        await limiter_of(runtime).spend({WRITES_BY_USER: user_id})
    return user_id


async def any_staff(runtime: RuntimeDep, request: Request, _: InSchema) -> AsyncIterator[Staff]:
    staff = await find_staff(runtime, request)
    async with audited(runtime.db, request, staff) if changes_state(request) else nullcontext():
        yield staff


async def anyone() -> None:
    """Does nothing but say that the route was left open on purpose."""


UserId = Annotated[UUID, Depends(any_user)]
# The admin or any referee: the route must go on to call `staff.require(tournament_id)`.
StaffDep = Annotated[Staff, Depends(any_staff, scope="function")]


async def _admin(staff: StaffDep) -> None:
    if not staff.is_admin:
        raise Forbidden("只有管理员可以这样做。")


async def _staff_of_tournament(staff: StaffDep, tournament_id: UUID) -> None:
    staff.require(tournament_id)


admin_only = Depends(_admin)
tournament_staff = Depends(_staff_of_tournament)  # For a path that has `{tournament_id}`.
public = Depends(anyone)
