"""Making, changing and removing tournaments and their groups."""

from datetime import date
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from sqlmodel import col, delete, select, update

from shoutan_common.db import Database
from shoutan_common.errors import Conflict, InvalidInput, NotFound
from shoutan_common.messages import Text
from shoutan_common.tables.imports import Import
from shoutan_common.tables.tournaments import Category, Group, Player, Tournament
from shoutan_gateway.auth.guards import StaffDep, admin_only, tournament_staff
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.schemas import Created
from shoutan_gateway.tournaments.lookup import Search, find_tournaments, get_tournament
from shoutan_gateway.tournaments.schemas import GroupOut, TournamentOut
from shoutan_tournament.changes import begin_change, ensure_group
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.rules.regulations import GroupRules
from shoutan_tournament.sources import rebuild_group

router = APIRouter(prefix="/api/admin/tournaments")

Line = Annotated[Text, Field(max_length=500)]


class Details(BaseModel):
    name: Text = Field(min_length=1, max_length=200)
    category: Category | None = None
    organiser: Line | None = None
    start_date: date | None = None
    end_date: date | None = None
    registration_opens: date | None = None
    registration_deadline: date | None = None
    registration_until_full: bool = False
    venue: Line | None = None
    hotel: Line | None = None
    contact: Line | None = None


class GroupDetails(GroupRules):
    name: Text = Field(min_length=1, max_length=50)
    fee: float | None = Field(default=None, ge=0, le=100_000)


@router.get("")
async def list_all(db: Db, staff: StaffDep, search: Annotated[Search, Query()]) -> list[Tournament]:
    if staff.tournament_id:
        return [await get_tournament(db, staff.tournament_id, drafts_too=True)]
    return await find_tournaments(db, search, drafts_too=True)


@router.post("", dependencies=[admin_only], status_code=201)
async def create(db: Db, details: Details) -> Created:
    tournament = _with_dates_in_order(Tournament(**details.model_dump()))
    await db.add(tournament)
    return Created(id=tournament.id)


@router.get("/{tournament_id}", dependencies=[tournament_staff])
async def show(db: Db, tournament_id: UUID) -> TournamentOut:
    return TournamentOut.of(await load_tournament(db, tournament_id, drafts_too=True))


@router.put("/{tournament_id}", dependencies=[admin_only])
async def edit(db: Db, tournament_id: UUID, details: Details) -> Tournament:
    """Fields that are left out stay as they are."""
    return await _change(db, tournament_id, **details.model_dump(exclude_unset=True))


@router.post("/{tournament_id}/publish", dependencies=[admin_only])
async def publish(db: Db, tournament_id: UUID) -> Tournament:
    return await _change(db, tournament_id, published=True)


@router.post("/{tournament_id}/unpublish", dependencies=[admin_only])
async def unpublish(db: Db, tournament_id: UUID) -> Tournament:
    return await _change(db, tournament_id, published=False)


@router.delete("/{tournament_id}", dependencies=[admin_only], status_code=204)
async def remove(runtime: RuntimeDep, tournament_id: UUID) -> None:
    """With its groups, its conversations and its uploaded files."""
    async with runtime.db.transaction() as tx:
        await begin_change(tx, tournament_id)
        uploads = await tx.rows(select(Import.id, Import.job).where(Import.tournament_id == tournament_id))
        await tx.execute(delete(Tournament).where(col(Tournament.id) == tournament_id))
    for upload in uploads:
        await runtime.bus.delete_uploads(upload.id, *filter(None, [(upload.job or {}).get("grids_id")]))


@router.put("/{tournament_id}/groups", dependencies=[admin_only])
async def set_group(runtime: RuntimeDep, tournament_id: UUID, details: GroupDetails) -> GroupOut:
    """Creates the group if no spelling of its name is known. Fields that are left out stay as they are."""
    changes = details.model_dump(mode="json", include=details.model_fields_set - {"name"})
    async with runtime.db.transaction() as tx:
        await begin_change(tx, tournament_id)
        group = await ensure_group(tx, tournament_id, details.name)
        await tx.execute(update(Group).where(col(Group.id) == group.id).values(name=group.name, **changes))
        # Results are inferred from points, so they follow the scoring.
        await rebuild_group(runtime, tx, group.id)
    return GroupOut.of((await load_tournament(runtime.db, tournament_id, drafts_too=True)).group(group.name))


@router.delete("/{tournament_id}/groups/{group_id}", dependencies=[admin_only], status_code=204)
async def remove_group(db: Db, tournament_id: UUID, group_id: UUID) -> None:
    async with db.transaction() as tx:
        await begin_change(tx, tournament_id)
        if not await tx.find(Group, Group.id == group_id, Group.tournament_id == tournament_id):
            raise NotFound("找不到这个组别。")
        if await tx.find(Player, Player.group_id == group_id):
            raise Conflict("这个组已有棋手，请先撤销它的导入。")
        await tx.execute(delete(Group).where(col(Group.id) == group_id))


async def _change(db: Database, tournament_id: UUID, **changes: Any) -> Tournament:
    async with db.transaction() as tx:
        await begin_change(tx, tournament_id)
        await tx.execute(update(Tournament).where(col(Tournament.id) == tournament_id).values(changes))
        tournament = await get_tournament(tx, tournament_id, drafts_too=True)
        return tournament if "published" in changes else _with_dates_in_order(tournament)


def _with_dates_in_order(tournament: Tournament) -> Tournament:
    for what, first, last in (
        ("比赛", tournament.start_date, tournament.end_date),
        ("报名", tournament.registration_opens, tournament.registration_deadline),
    ):
        if first and last and last < first:
            raise InvalidInput(f"{what}的结束日期早于开始日期。")
    return tournament
