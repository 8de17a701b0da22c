"""The worst and the best that each player can finish with, whatever the pairings and results to come."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shoutan_tournament.rules.outlook.field import Field, Runner, Span
from shoutan_tournament.rules.regulations import MAX_ROUNDS, Criterion

Key = tuple[float, ...]  # The greater key ranks higher.
UNRANKED = float("-inf")


class Reach(NamedTuple):
    worst: Key
    best: Key


def reaches(field: Field) -> Iterator[dict[str, Reach]]:
    """总得分 divides by the top score, which is the same for all: each possible one is a case of its own."""
    if standings := field.final_standings:
        yield {row.number: Reach((-row.rank,), (-row.rank,)) for row in standings.rows}
        return
    points = [each.points for each in field.runners.values()]
    top = Span(max(each.low for each in points), max(each.high for each in points))
    lowest = min(each.high for each in points)
    bye = Span(0, lowest if field.event.scoring.bye_opponent == "lowest" else 0)
    spans = {number: _spans(field, each, top, bye) for number, each in field.runners.items()}
    halves = range(int(2 * top.low), int(2 * top.high) + 1) if "total_score" in field.ranking else [0]
    for half in halves:
        yield {number: _reach(field, field.runners[number], each, half / 2) for number, each in spans.items()}


def _reach(field: Field, runner: Runner, spans: dict[Criterion, Span], top: float) -> Reach:
    def figure(criterion: Criterion, end: int) -> float:
        if criterion != "total_score":
            return spans[criterion][end]
        # Multiplied through by the top score, which keeps the order and keeps floats exact.
        return min(spans["points"][end], top) * top + 2 * spans["opponent_points"][end]

    rank = runner.player.published_rank if field.event.published_round == field.rounds else None
    if rank:
        return Reach((-rank,), (-rank,))
    return Reach(*((UNRANKED, *(figure(each, end) for each in field.ranking)) for end in (0, 1)))


def _spans(field: Field, runner: Runner, top: Span, bye: Span) -> dict[Criterion, Span]:
    games, blind = runner.card.games.values(), len(runner.blind_rounds)
    met = [(field.runners[each.opponent].points if each.opponent else bye, each) for each in games]
    beaten = [points.low for points, each in met if each.outcome == "win"]
    beatable = [points.high for points, each in met if each.outcome in ("win", "unknown")]
    return {
        "points": runner.points,
        "wins": runner.wins,
        "opponent_points": _total([*(points for points, _ in met), Span(0, blind * top.high)]),
        "progressive_points": _progressive(field, runner),
        "best_beaten": Span(max(beaten, default=0), top.high if blind else max(beatable, default=0)),
        "head_to_head": Span(0, MAX_ROUNDS),
    }


def _progressive(field: Field, runner: Runner) -> Span:
    win, totals = field.event.scoring.win, runner.card.totals
    so_far = [Span(points, points + win * unknown) for points, unknown in totals]
    to_come = range(1, field.rounds - field.event.last_round + 1)
    return _total([*so_far, *(Span(so_far[-1].low, so_far[-1].high + win * each) for each in to_come)])


def _total(spans: Iterable[Span]) -> Span:
    return Span(*map(sum, zip(*spans, strict=True)))
