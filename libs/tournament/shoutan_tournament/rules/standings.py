"""Standings after any round."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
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
    table = _Table(event, after)
    order = table.usable(event.rules.ranking or DEFAULT_RANKING)
    official = table.official_ranks
    ties = list(_split(list(official), lambda number: -official[number], "published", "published"))
    ties += table.break_ties([number for number in table.players if number not in official], order)

    rows: list[Row] = []
    for numbers, separator in ties:
        place = official.get(numbers[0]) or max(len(rows), rows[-1].rank if rows else 0) + 1
        rows += [table.row(number, place, None) for number in numbers[:-1]]
        rows.append(table.row(numbers[-1], place, None if numbers is ties[-1][0] else separator))
    return Standings(after, order, provisional=not official or len(official) < len(rows), rows=rows)


class _Table:
    """The players' figures after one round: as published where they are, and otherwise worked out."""

    def __init__(self, event: Event, after_round: int) -> None:
        self._event, self._after_round, self._figures = event, after_round, Figures(event, after_round)
        self.players = {player.number: player for player in sorted(event.players, key=_by_number)}
        self._published = self.players if after_round == event.published_round else {}
        self.official_ranks = {
            number: player.published_rank
            for number, player in self._published.items()
            if player.published_rank
        }

    def usable(self, order: Sequence[Criterion]) -> tuple[Criterion, ...]:
        def known(criterion: Criterion) -> bool:
            return criterion == "head_to_head" or None not in map(self._figures.by(criterion), self.players)

        # Where the leading criterion cannot be worked out, points stand in for it.
        leading: Criterion = order[0] if known(order[0]) else "points"
        return tuple(dict.fromkeys([leading, *filter(known, order[1:])]))

    def break_ties(self, numbers: list[str], order: Sequence[Criterion]) -> list[Tie]:
        ties: list[Tie] = [(numbers, None)]
        for by in order:
            ties = [
                part for tied, below in ties for part in _split(tied, partial(self._key, by, tied), by, below)
            ]
        return ties

    def row(self, number: str, place: int, ahead_by: Separator | None) -> Row:
        player, counted = self.players[number], self._event.scorecards[number].totals[self._after_round]
        opponents, total = self._figure("opponent_points", number), self._figure("total_score", number)
        is_official = number in self._published and player.published_points is not None
        return Row(
            rank=place,
            number=number,
            name=player.name,
            team=player.team,
            points=float(self._figure("points", number) or 0),
            opponent_points=None if opponents is None else float(opponents),
            total_score=None if total is None else _to_two_places(total),
            progressive_points=self._figures.progressive_points(number),
            wins=self._figures.wins(number),
            best_beaten=self._figures.best_beaten(number),
            withdrawn=player.withdrawn,
            unknown_results=0 if is_official else counted.unknown,
            ahead_by=ahead_by,
        )

    def _key(self, criterion: Criterion, tied: list[str], number: str) -> Figure:
        if criterion != "head_to_head":
            return self._figure(criterion, number)
        return sum(self._figures.wins_against(number, rival) for rival in tied) if len(tied) == 2 else 0

    def _figure(self, criterion: Criterion, number: str) -> Figure:
        official = getattr(self._published.get(number), f"published_{criterion}", None)
        return self._figures.by(criterion)(number) if official is None else official


def _split(
    numbers: list[str], key: Callable[[str], Figure], by: Separator, below: Separator | None
) -> Iterator[Tie]:
    if len(numbers) == 1:
        yield numbers, below
        return
    values = {number: key(number) or 0 for number in numbers}
    parts = [list(part) for _, part in groupby(sorted(numbers, key=lambda n: -values[n]), values.get)]
    for part in parts:
        yield part, below if part is parts[-1] else by


def _by_number(player: Player) -> tuple[int, str]:
    return len(player.number), player.number


def _to_two_places(value: float | Fraction) -> float:
    """Halves round away from zero, as on printed tables."""
    return math.copysign(math.floor(abs(Fraction(value)) * 100 + Fraction(1, 2)), value) / 100
