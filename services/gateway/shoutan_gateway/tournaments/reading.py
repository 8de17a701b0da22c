"""What anyone may read of a published tournament."""

import asyncio
from typing import Annotated
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response

from shoutan_common.errors import NotFound
from shoutan_common.tables.tournaments import Tournament
from shoutan_gateway.auth.guards import public
from shoutan_gateway.dependencies import Db
from shoutan_gateway.tournaments.etags import respond
from shoutan_gateway.tournaments.export import XLSX, workbook
from shoutan_gateway.tournaments.lookup import Search, find_tournaments
from shoutan_gateway.tournaments.schemas import (
    PlayerInWords,
    PlayerOut,
    PromotionsOut,
    RoundOut,
    TournamentOut,
)
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.rules.standings import Standings

router = APIRouter(prefix="/api/tournaments", dependencies=[public])

Name = Annotated[str | None, Query(max_length=100)]

MAX_MATCHES = 50


@router.get("")
async def list_published(db: Db, search: Annotated[Search, Query()]) -> list[Tournament]:
    return await find_tournaments(db, search)


@router.get("/{tournament_id}", response_model=TournamentOut)
async def tournament(request: Request, db: Db, tournament_id: UUID) -> Response:
    view = await load_tournament(db, tournament_id)
    return respond(request, view, "tournament.json", lambda: TournamentOut.of(view))


@router.get("/{tournament_id}/standings", response_model=Standings)
async def standings(
    request: Request,
    db: Db,
    tournament_id: UUID,
    group: Name = None,
    after_round: Annotated[int | None, Query(ge=0, le=99)] = None,
) -> Response:
    """By default, after the latest round that is mostly decided."""
    view = await load_tournament(db, tournament_id)
    found = view.group(group)
    table = found.standings(after_round)
    return respond(request, view, ("standings.json", found.id, table.after_round), lambda: table)


@router.get("/{tournament_id}/rounds/{number}", response_model=RoundOut)
async def round_games(
    request: Request, db: Db, tournament_id: UUID, number: int, group: Name = None
) -> Response:
    view = await load_tournament(db, tournament_id)
    found = view.group(group)
    if (posted := found.rounds.get(number)) is None:
        raise NotFound(f"{found.name}第{number}轮的对阵尚未公布。")
    return respond(request, view, ("round.json", found.id, number), lambda: RoundOut.of(found, posted))


@router.get("/{tournament_id}/players", response_model=list[PlayerOut])
async def players(
    request: Request, db: Db, tournament_id: UUID, group: Name = None, q: Name = None
) -> Response:
    """A whole group with every game; or up to 50 matches for a name, a number or initials."""
    view = await load_tournament(db, tournament_id)
    if q:
        groups = [view.group(group)] if group else view.groups
        matches = [player for player in view.search(q) if player.group in groups][:MAX_MATCHES]
        return respond(request, view, None, lambda: list(map(PlayerOut.of, matches)))
    found = view.group(group)
    return respond(
        request, view, ("players.json", found.id), lambda: list(map(PlayerOut.of, found.players.values()))
    )


@router.get("/{tournament_id}/players/{number}", response_model=PlayerInWords)
async def player(request: Request, db: Db, tournament_id: UUID, number: str, group: Name = None) -> Response:
    view = await load_tournament(db, tournament_id)
    found = view.group(group).player(number)
    key = ("player.json", found.group.id, found.number)
    return respond(request, view, key, lambda: PlayerInWords.of(found))


@router.get("/{tournament_id}/promotions", response_model=PromotionsOut)
async def promotions(request: Request, db: Db, tournament_id: UUID, group: Name = None) -> Response:
    view = await load_tournament(db, tournament_id)
    groups = [view.group(group)] if group else view.groups
    key = ("promotions.json", *(each.id for each in groups))
    return respond(request, view, key, lambda: PromotionsOut.of(view, groups))


@router.get("/{tournament_id}/export.xlsx", response_class=Response)
async def export(db: Db, tournament_id: UUID) -> Response:
    """A crosstable for each group."""
    view = await load_tournament(db, tournament_id)
    if "export" not in view.memo:
        view.memo["export"] = asyncio.create_task(asyncio.to_thread(workbook, view))
    disposition = f"attachment; filename*=UTF-8''{quote(view.info.name, safe='')}.xlsx"
    content = await asyncio.shield(view.memo["export"])
    return Response(content, media_type=XLSX, headers={"Content-Disposition": disposition})
