"""Tokens that let somebody help with one tournament for a while."""

from datetime import datetime, timedelta
from uuid import UUID

from pydantic import BaseModel, Field
from sqlmodel import col, delete

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.messages import Text
from shoutan_common.tables import now
from shoutan_common.tables.accounts import Referee
from shoutan_gateway.auth.tokens import digest, new_token
from shoutan_gateway.tournaments.lookup import get_tournament


class NewReferee(BaseModel):
    name: Text = Field(min_length=1, max_length=50)
    days: int = Field(default=30, ge=1, le=365, description="How long the token works.")


class InvitedReferee(BaseModel):
    id: UUID
    name: str
    expires_at: datetime


class Invitation(InvitedReferee):
    token: str = Field(description="Shown only this once.")


async def invite(db: Queries, tournament_id: UUID, new: NewReferee) -> Invitation:
    await get_tournament(db, tournament_id, drafts_too=True)
    token, expires_at = new_token(), now() + timedelta(days=new.days)
    referee = Referee(
        tournament_id=tournament_id, name=new.name, token_hash=digest(token), expires_at=expires_at
    )
    await db.add(referee)
    return Invitation(**referee.model_dump(), token=token)


async def invited_to(db: Queries, tournament_id: UUID) -> list[InvitedReferee]:
    await get_tournament(db, tournament_id, drafts_too=True)
    referees = await db.find_all(Referee, Referee.tournament_id == tournament_id, order_by=Referee.name)
    return [InvitedReferee(**referee.model_dump()) for referee in referees]


async def dismiss(db: Queries, referee_id: UUID) -> None:
    if not await db.execute(delete(Referee).where(col(Referee.id) == referee_id)):
        raise NotFound("找不到这位裁判。")
