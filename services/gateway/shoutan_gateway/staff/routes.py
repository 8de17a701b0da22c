from uuid import UUID

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from shoutan_common.messages import Text
from shoutan_gateway.auth.guards import StaffDep, admin_only, public
from shoutan_gateway.auth.staff import Staff
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.safety.rate_limits import GUESSES_BY_ADDRESS, limited
from shoutan_gateway.staff import console, referees
from shoutan_gateway.staff.referees import Invitation, InvitedReferee, NewReferee

router = APIRouter(tags=["staff"])


class ConsoleLogin(BaseModel):
    token: Text = Field(min_length=1, max_length=1_000, description="The admin's token, or a referee's.")


@router.post("/api/auth/console", dependencies=[public, limited(GUESSES_BY_ADDRESS)])
async def log_in(runtime: RuntimeDep, request: Request, response: Response, login: ConsoleLogin) -> Staff:
    """Sets a cookie that every staff route takes in place of the token."""
    return await console.log_in(runtime, request, response, login.token)


@router.get("/api/admin/session")
async def who_am_i(staff: StaffDep) -> Staff:
    return staff


@router.delete("/api/admin/session", status_code=204)
async def log_out(runtime: RuntimeDep, request: Request, response: Response, _: StaffDep) -> None:
    await console.log_out(runtime, request, response)


@router.post("/api/admin/tournaments/{tournament_id}/referees", dependencies=[admin_only], status_code=201)
async def invite_referee(db: Db, tournament_id: UUID, new: NewReferee) -> Invitation:
    return await referees.invite(db, tournament_id, new)


@router.get("/api/admin/tournaments/{tournament_id}/referees", dependencies=[admin_only])
async def list_referees(db: Db, tournament_id: UUID) -> list[InvitedReferee]:
    return await referees.invited_to(db, tournament_id)


@router.delete("/api/admin/referees/{referee_id}", dependencies=[admin_only], status_code=204)
async def dismiss_referee(db: Db, referee_id: UUID) -> None:
    """Their token and their sessions stop working at once."""
    await referees.dismiss(db, referee_id)
