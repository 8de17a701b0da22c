"""Standings after any round."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Literal

from shoutan_tournament.rules.criteria import Figure, Figures
from shoutan_tournament.rules.event import Event
from shoutan_tournament.rules.reconcile.record import Player
from shoutan_tournament.rules.regulations import DEFAULT_RANKING, Criterion

Separator = Criterion | Literal["published"]
Tie = tuple[list[str], Separator | None]  # Players who share a rank, and what puts them above the next.


@dataclass(frozen=True)
class Row:
    rank: int
    number: str
    name: str
    team: str | None
    points: float
    opponent_points: float | None
    total_score: float | None  # To two places. Ranks use the exact fraction.
    progressive_points: float | None
    wins: int | None
    best_beaten: float | None
    withdrawn: bool
    unknown_results: int  # Not counted in the points.
    ahead_by: Separator | None  # What separates this row from the next; None if they tie.


@dataclass(frozen=True)
class Standings:
    after_round: int
    ranking: tuple[Criterion, ...]  # The order used: the group's, less what cannot be worked out.
    provisional: bool
    rows: list[Row]


def rank(event: Event, after_round: int | None = None) -> Standings:
    after = event.scored_round if after_round is None else min(after_round, event.last_round)
    figures = Figures(event, after)
    players = {player.number: player for player in sorted(event.players, key=_by_number)}
    published = {number: player for number, player in players.items() if after == event.published_round}
    order = _usable(event.rules.ranking or DEFAULT_RANKING, figures, list(players))

    def figure(number: str, name: Criterion) -> Figure:
        official = getattr(published.get(number), f"published_{name}", None)
        return figures.by(name)(number) if official is None else official

    def official_rank(number: str) -> int | None:
        return published[number].published_rank if published else None

    ranked = [number for number in players if official_rank(number)]
    ties = list(_split(ranked, lambda number: -(official_rank(number) or 0), "published", "published"))
    ties += _break_ties([number for number in players if not official_rank(number)], order, figure, figures)

    rows: list[Row] = []
    for numbers, separator in ties:
        place = official_rank(numbers[0]) or max(len(rows), rows[-1].rank if rows else 0) + 1
        for number in numbers:
            player, total = players[number], figure(number, "total_score")
            opponents = figure(number, "opponent_points")
            is_official = bool(published) and player.published_points is not None
            rows.append(
                Row(
                    rank=place,
                    number=number,
                    name=player.name,
                    team=player.team,
                    points=float(figure(number, "points") or 0),
                    opponent_points=None if opponents is None else float(opponents),
                    total_score=None if total is None else _to_two_places(total),
                    progressive_points=figures.progressive_points(number),
                    wins=figures.wins(number),
                    best_beaten=figures.best_beaten(number),
                    withdrawn=player.withdrawn,
                    unknown_results=0 if is_official else event.scorecards[number].totals[after].unknown,
                    ahead_by=separator if number == numbers[-1] and len(rows) + 1 < len(players) else None,
                )
            )
    return Standings(after, order, provisional=not ranked or len(ranked) < len(players), rows=rows)


def _usable(order: Sequence[Criterion], figures: Figures, numbers: list[str]) -> tuple[Criterion, ...]:
    def known(criterion: Criterion) -> bool:
        return criterion == "head_to_head" or None not in map(figures.by(criterion), numbers)

    # Where the leading criterion cannot be worked out, points stand in for it.
    leading: Criterion = order[0] if known(order[0]) else "points"
    return tuple(dict.fromkeys([leading, *filter(known, order[1:])]))


def _break_ties(
    numbers: list[str],
    order: Sequence[Criterion],
    figure: Callable[[str, Criterion], Figure],
    figures: Figures,
) -> list[Tie]:
    def key(criterion: Criterion, tied: list[str]) -> Callable[[str], Figure]:
        if criterion != "head_to_head":
            return lambda number: figure(number, criterion)
        return lambda number: (
            sum(figures.wins_against(number, rival) for rival in tied) if len(tied) == 2 else 0
        )

    ties: list[Tie] = [(numbers, None)]
    for criterion in order:
        ties = [part for tied, below in ties for part in _split(tied, key(criterion, tied), criterion, below)]
    return ties


def _split(
    numbers: list[str], key: Callable[[str], Figure], by: Separator, below: Separator | None
) -> Iterator[Tie]:
    values = (
        {number: key(number) or 0 for number in numbers} if len(numbers) > 1 else dict.fromkeys(numbers, 0)
    )
    parts = [list(part) for _, part in groupby(sorted(numbers, key=lambda n: -values[n]), values.get)]
    for part in parts:
        yield part, below if part is parts[-1] else by


def _by_number(player: Player) -> tuple[int, str]:
    return len(player.number), player.number


def _to_two_places(value: float | Fraction) -> float:
    """Halves round away from zero, as on printed tables."""
    return math.copysign(math.floor(abs(Fraction(value)) * 100 + Fraction(1, 2)), value) / 100
