"""Each process keeps a tournament's view until its revision rises, so a warm read is one tiny SELECT."""

import asyncio
from datetime import datetime
from typing import Any
from uuid import UUID

from cachetools import LRUCache
from sqlalchemy import text
from sqlmodel import col

from shoutan_common.db import Database, Queries
from shoutan_common.errors import NotFound
from shoutan_common.tables.tournaments import Group, Promotion, Tournament
from shoutan_tournament.promotions import link
from shoutan_tournament.rules.event import Event
from shoutan_tournament.rules.reconcile.record import Game, Player
from shoutan_tournament.rules.regulations import GroupRules, Scoring
from shoutan_tournament.views import GroupView, Round, TournamentView

Play = tuple[Event, dict[int, Round]]

NO_TOURNAMENT = "找不到这个赛事。"

_REVISION = text("SELECT revision FROM tournaments WHERE id = :id AND (published OR :drafts_too)")
# One statement, so that no game can name a player who was not read.
_PLAY = text(f"""
    SELECT (SELECT json_agg(json_build_array({", ".join(Player._fields)}) ORDER BY length(number), number)
            FROM players WHERE group_id = :id) AS players,
           (SELECT json_agg(json_build_array({", ".join(Game._fields)}) ORDER BY round, board, black)
            FROM games WHERE group_id = :id) AS games,
           (SELECT json_agg(json_build_array(number, posted_at, incomplete) ORDER BY number)
            FROM rounds WHERE group_id = :id) AS rounds
""")

_views: LRUCache[UUID, tuple[int, asyncio.Task[TournamentView]]] = LRUCache(64)
_unsent: dict[tuple[UUID, bool], asyncio.Task[int | None]] = {}


async def load_tournament(db: Database, tournament_id: UUID, *, drafts_too: bool = False) -> TournamentView:
    revision = await _revision(db, tournament_id, drafts_too)
    if revision is None:
        raise NotFound(NO_TOURNAMENT)
    return await view_since(db, tournament_id, revision)


async def view_since(db: Database, tournament_id: UUID, revision: int) -> TournamentView:
    """For a caller that has just read the revision, and knows that the tournament may be shown."""
    known, loading = _views.get(tournament_id, (-1, None))
    failed = loading and loading.done() and (loading.cancelled() or loading.exception())
    if loading is None or failed or known < revision:
        # When a round is posted, hundreds ask at once and share one load.
        earlier = loading.result() if loading and loading.done() and not failed else None
        loading = asyncio.create_task(_load(db, tournament_id, earlier))
        _views[tournament_id] = revision, loading
    return loading.result() if loading.done() else await asyncio.shield(loading)


async def load_event(db: Queries, group: Group) -> Event:
    return (await _load_play(db, group))[0]


async def _revision(db: Database, tournament_id: UUID, drafts_too: bool) -> int | None:
    """Callers share a query until it is sent, so no answer is older than its request."""
    key = tournament_id, drafts_too

    async def ask() -> Any:
        del _unsent[key]
        return await db.value(_REVISION, {"id": tournament_id, "drafts_too": drafts_too})

    if key not in _unsent:
        _unsent[key] = asyncio.create_task(ask())
    return await asyncio.shield(_unsent[key])


async def _load(db: Database, tournament_id: UUID, earlier: TournamentView | None) -> TournamentView:
    info = await db.find(Tournament, Tournament.id == tournament_id)
    if info is None:
        raise NotFound(NO_TOURNAMENT)
    listed = await db.find_all(
        Promotion, Promotion.tournament_id == info.id, order_by=col(Promotion.position)
    )
    view = TournamentView(info, listed)
    groups = await db.find_all(Group, Group.tournament_id == info.id, order_by=col(Group.created_at))
    plays: list[tuple[Group, Event, dict[int, Round]]] = []
    for row in groups:
        key: Any = ("play", row.id, row.revision)  # A group that has not changed is not read again.
        view.memo[key] = play = (earlier and earlier.memo.get(key)) or await _load_play(db, row)
        plays.append((row, play[0], play[1]))
    if any(line.number is None for line in listed):  # A list may come before its sheets.
        link(
            listed,
            groups,
            ((row, each.number, each.name) for row, event, _ in plays for each in event.players),
        )
    view.groups += [GroupView(view, *play) for play in plays]
    return view


async def _load_play(db: Queries, group: Group) -> Play:
    read = await db.row(_PLAY, {"id": group.id})
    games = list(map(Game._make, read.games or ()))
    rounds = {
        number: Round(number, datetime.fromisoformat(posted_at), incomplete, [])
        for number, posted_at, incomplete in read.rounds or ()
    }
    for game in games:
        rounds[game.round].games.append(game)
    event = Event(
        players=list(map(Player._make, read.players or ())),
        games=games,
        rules=GroupRules.model_validate(group.model_dump(include=set(GroupRules.model_fields))),
        sheet_scoring=Scoring.model_validate(group.sheet_scoring or {}),
        incomplete_rounds={each.number for each in rounds.values() if each.incomplete},
        published_round=group.published_round,
    )
    return event, rounds
