"""Loads what is known of an event's groups before one of their rounds."""

from uuid import UUID

from sqlmodel import col, select

from shoutan_common.db import Queries
from shoutan_common.tables.imports import Import, SourceRow
from shoutan_common.tables.tournaments import GameRow, Group, Player
from shoutan_extract.photos.roster import Known, Roster
from shoutan_tournament.rules.regulations import Scoring


async def load_rosters(db: Queries, tournament_id: UUID, round_number: int | None) -> list[Roster]:
    groups = await db.find_all(Group, Group.tournament_id == tournament_id)
    ids = [group.id for group in groups]
    players = await db.find_all(Player, col(Player.group_id).in_(ids))
    in_event = col(GameRow.group_id).in_(ids)
    rounds = await db.rows(select(GameRow.group_id, GameRow.round).where(in_event).distinct())
    games = await db.find_all(GameRow, in_event, GameRow.round == (round_number or 0) - 1)
    typed = await _groups_with_a_spreadsheet(db, tournament_id)

    def roster(group: Group) -> Roster:
        points = _possible_points(group, [game for game in games if game.group_id == group.id])
        known = [
            Known(each.number, each.name, each.team, points.get(each.number, frozenset()))
            for each in players
            if each.group_id == group.id
        ]
        played = frozenset(number for of, number in rounds if of == group.id)
        return Roster(known, played, group.name, from_photos=group.id not in typed)

    return list(map(roster, groups))


async def _groups_with_a_spreadsheet(db: Queries, tournament_id: UUID) -> set[UUID]:
    filename, grids_id = (col(Import.job)[key].as_string() for key in ("filename", "grids_id"))
    live = select(SourceRow.group_id).join(Import).where(col(Import.undone_at).is_(None))
    typed = live.where(Import.tournament_id == tournament_id, filename.is_not(None), grids_id.is_(None))
    return {row.group_id for row in await db.rows(typed.distinct())}


def _possible_points(group: Group, games: list[GameRow]) -> dict[str, frozenset[float]]:
    """By number, the totals that each player can have after these games."""
    scoring = group.scoring or group.sheet_scoring
    scales = [Scoring.model_validate(scoring)] if scoring else [Scoring(win=2), Scoring(win=1)]
    return {
        number: frozenset(prior + gain for scale in scales for gain in _gains(game, colour, scale))
        for game in games
        for colour, number, prior in (
            ("black", game.black, game.black_prior),
            ("white", game.white, game.white_prior),
        )
        if number and prior is not None
    }


def _gains(game: GameRow, colour: str, scale: Scoring) -> set[float]:
    """A result that was only inferred, perhaps from an earlier picture of this very sheet, binds nothing."""
    if game.result in ("unknown", "bye") or game.inferred:
        return {0, scale.for_draw, scale.for_bye, scale.win}
    return {scale.for_draw if game.result == "draw" else scale.win if game.result.startswith(colour) else 0}
