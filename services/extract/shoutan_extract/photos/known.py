"""Loads what is known of a group before one of its rounds."""

from collections import Counter
from uuid import UUID

from sqlmodel import select

from shoutan_common.db import Queries
from shoutan_common.tables.tournaments import GameRow, Group, Player
from shoutan_extract.photos.roster import Known, Roster
from shoutan_extract.sheets.tables import Pairings, Table, number_key
from shoutan_tournament.rules.regulations import Scoring
from shoutan_tournament.rules.spelling import group_key


async def load_roster(db: Queries, tournament_id: UUID, table: Table) -> Roster:
    if not isinstance(table, Pairings) or not (group := await _find_group(db, tournament_id, table)):
        return Roster()
    players = await db.find_all(Player, Player.group_id == group.id)
    games = await db.find_all(GameRow, GameRow.group_id == group.id)
    scoring = group.scoring or group.sheet_scoring
    scales = [Scoring.model_validate(scoring)] if scoring else [Scoring(win=2), Scoring(win=1)]

    points = {
        number: frozenset(prior + gain for scale in scales for gain in _gains(game, colour, scale))
        for game in games
        if game.round + 1 == table.round
        for colour, number, prior in (
            ("black", game.black, game.black_prior),
            ("white", game.white, game.white_prior),
        )
        if prior is not None
    }
    known = [
        Known(each.number, each.name, each.team, points.get(each.number, frozenset())) for each in players
    ]
    return Roster(known, frozenset(game.round for game in games))


async def _find_group(db: Queries, tournament_id: UUID, table: Pairings) -> Group | None:
    """A page with no title is known by its players."""
    ours = Group.tournament_id == tournament_id
    if table.group:
        return await db.find(Group, ours, Group.key == group_key(table.group))
    seats = {(number_key(seat.number), seat.name) for seat in table.seats}
    players = await db.rows(select(Player.group_id, Player.number, Player.name).join(Group).where(ours))
    votes = Counter(group_id for group_id, *player in players if tuple(player) in seats)
    groups = [group_id for group_id, count in votes.items() if 2 * count > len(seats)]
    return await db.find(Group, Group.id == groups[0]) if len(groups) == 1 else None


def _gains(game: GameRow, colour: str, scale: Scoring) -> set[float]:
    """A result that was only inferred, perhaps from an earlier picture of this very sheet, binds nothing."""
    if game.result in ("unknown", "bye") or game.inferred:
        return {0, scale.for_draw, scale.for_bye, scale.win}
    return {scale.for_draw if game.result == "draw" else scale.win if game.result.startswith(colour) else 0}
