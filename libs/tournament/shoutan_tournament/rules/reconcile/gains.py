"""Between a game's result and what its players gained."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import multimode

from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.reconcile.rounds import Rounds
from shoutan_tournament.rules.reconcile.sources import Sheet, Source
from shoutan_tournament.rules.regulations import Scoring

Gains = tuple[float | None, ...]  # Black's, then White's; None where it is not known.

# A lone 0 is taken as an ordinary loss, so the double forfeit comes last.
_TOLD_BY_POINTS: tuple[Result, ...] = ("black_win", "white_win", "draw", "double_forfeit")
_USUAL_SCORINGS = {1: Scoring(win=1), 2: Scoring(win=2), 3: Scoring(win=3, draw=1)}


def points_of(result: Result, scoring: Scoring) -> Gains:
    match result:
        case "black_win" | "black_win_forfeit":
            return scoring.win, 0
        case "white_win" | "white_win_forfeit":
            return 0, scoring.win
        case "draw":
            return scoring.for_draw, scoring.for_draw
        case "double_forfeit":
            return 0, 0
        case "bye":
            return (scoring.for_bye,)
        case "unknown":
            return None, None


def fits(result: Result, gains: Gains, scoring: Scoring) -> bool:
    return all(gain in (None, due) for gain, due in zip(gains, points_of(result, scoring), strict=True))


@lru_cache(maxsize=256)
def result_from(gains: Gains, scoring: Scoring) -> Result | None:
    """None if nothing is known, or if no result gives these gains."""
    if all(gain is None for gain in gains):
        return None
    return next((result for result in _TOLD_BY_POINTS if fits(result, gains, scoring)), None)


def scorings_to_try(rounds: Rounds, sources: Sequence[Source]) -> list[Scoring]:
    """The likelier first. Prior points tell best; without any, scores such as 1-0 do."""
    written = [each.points_for_win for each in sources if isinstance(each, Sheet) and each.points_for_win]
    wins = [*_wins_behind_prior_points(rounds), *multimode(written), 2, 1]
    return [_USUAL_SCORINGS[win] for win in dict.fromkeys(wins)]


def _wins_behind_prior_points(rounds: Rounds) -> list[int]:
    """A win is 2 unless some totals are odd and none is above the games played."""
    priors = {
        (number - 1, seat.points)
        for number, each in rounds.items()
        for pairing in each.pairings
        for seat in pairing.seats
        if seat.points
    }
    if not priors:
        return []
    in_ones = any(points % 2 for _, points in priors) and all(points <= played for played, points in priors)
    return [1, 2] if in_ones else [2, 1]
