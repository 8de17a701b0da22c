"""Loads what is known of a group before one of its rounds."""

from uuid import UUID

from shoutan_common.db import Queries
from shoutan_common.tables.tournaments import GameRow, Group, Player
from shoutan_extract.photos.roster import Known, Roster
from shoutan_tournament.rules.regulations import Scoring
from shoutan_tournament.rules.spelling import group_key


async def load_roster(db: Queries, tournament_id: UUID, name: str | None, round_number: int | None) -> Roster:
    group = name and await db.find(Group, Group.tournament_id == tournament_id, Group.key == group_key(name))
    if not group:
        return Roster()
    players = await db.find_all(Player, Player.group_id == group.id)
    games = await db.find_all(GameRow, GameRow.group_id == group.id)
    scoring = group.scoring or group.sheet_scoring
    scales = [Scoring.model_validate(scoring)] if scoring else [Scoring(win=2), Scoring(win=1)]

    points = {
        number: frozenset(prior + gain for scale in scales for gain in _gains(game, colour, scale))
        for game in games
        if game.round + 1 == round_number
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


def _gains(game: GameRow, colour: str, scale: Scoring) -> set[float]:
    """A result that was only inferred, perhaps from an earlier picture of this very sheet, binds nothing."""
    if game.result in ("unknown", "bye") or game.inferred:
        return {0, scale.for_draw, scale.for_bye, scale.win}
    return {scale.for_draw if game.result == "draw" else scale.win if game.result.startswith(colour) else 0}
