from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field
from sqlmodel import col, update

from shoutan_common.messages import Text
from shoutan_common.tables.tournaments import Tournament
from shoutan_gateway.auth.guards import admin_only
from shoutan_gateway.dependencies import Db
from shoutan_gateway.schemas import Created
from shoutan_gateway.tournaments.lookup import get_tournament

router = APIRouter(tags=["tournaments"])

NEWEST_FIRST = col(Tournament.created_at).desc()


class NewTournament(BaseModel):
    name: Text = Field(min_length=1, max_length=200)


@router.get("/api/tournaments")
async def list_published(db: Db) -> list[Tournament]:
    return await db.find_all(Tournament, col(Tournament.published).is_(True), order_by=NEWEST_FIRST)


@router.get("/api/admin/tournaments", dependencies=[admin_only])
async def list_all(db: Db) -> list[Tournament]:
    return await db.find_all(Tournament, order_by=NEWEST_FIRST)


@router.post("/api/admin/tournaments", dependencies=[admin_only], status_code=201)
async def create(db: Db, new: NewTournament) -> Created:
    tournament = Tournament(name=new.name)
    await db.add(tournament)
    return Created(id=tournament.id)


@router.post("/api/admin/tournaments/{tournament_id}/publish", dependencies=[admin_only])
async def publish(db: Db, tournament_id: UUID) -> Tournament:
    await db.execute(update(Tournament).where(col(Tournament.id) == tournament_id).values(published=True))
    return await get_tournament(db, tournament_id)
