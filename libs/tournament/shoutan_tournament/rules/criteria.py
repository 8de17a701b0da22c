"""What players are ranked by. A figure that needs a missing round is None."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from shoutan_tournament.rules.event import Event, Played
from shoutan_tournament.rules.regulations import Criterion

Figure = float | Fraction | None  # Points are halves, so floats hold their sums exactly.

NAMES: dict[Criterion, str] = {
    "points": "积分",
    "opponent_points": "对手分",
    "total_score": "总得分",
    "progressive_points": "累进分",
    "wins": "胜局数",
    "head_to_head": "直胜",
    "best_beaten": "所胜对手的最高积分",
}


class Figures:
    """Each method takes a player's number, and bears its criterion's name."""

    def __init__(self, event: Event, after_round: int) -> None:
        self._event = event
        self._rounds = range(1, after_round + 1)
        self._points = {number: card.totals[after_round].points for number, card in event.scorecards.items()}

    def by(self, criterion: Criterion) -> Callable[[str], Figure]:
        figure: Callable[[str], Figure] = getattr(self, criterion)
        return figure

    def points(self, number: str) -> float:
        return self._points[number]

    def opponent_points(self, number: str) -> float | None:
        if (games := self._games[number]) is None:
            return None
        return sum(self._points[each.opponent] if each.opponent else self._bye_opponent for each in games)

    def total_score(self, number: str) -> Fraction | None:
        if not self._top or (opponents := self.opponent_points(number)) is None:
            return None
        share_of_top = Fraction(2 * opponents) / Fraction(self._top)
        return Fraction(self._points[number]) + share_of_top - len(self._rounds)

    def progressive_points(self, number: str) -> float | None:
        totals = [self._event.scorecards[number].totals[each] for each in self._rounds]
        missing = self._games[number] is None and any(total.unknown for total in totals)
        return None if missing else sum(total.points for total in totals)

    def wins(self, number: str) -> int | None:
        """A bye that scores as a win is one."""
        games = self._games[number]
        won = ("win", "bye") if self._event.scoring.bye_is_a_win else ("win",)
        return None if games is None else sum(each.outcome in won for each in games)

    def best_beaten(self, number: str) -> float | None:
        if (games := self._games[number]) is None:
            return None
        beaten = (each.opponent for each in games if each.outcome == "win")
        return max((self._points[opponent] for opponent in beaten if opponent), default=0)

    def wins_against(self, number: str, rival: str) -> int:
        return sum(each.opponent == rival and each.outcome == "win" for each in self._played(number))

    def _played(self, number: str) -> list[Played]:
        return [each for at, each in self._event.scorecards[number].games.items() if at in self._rounds]

    @cached_property
    def _games(self) -> dict[str, list[Played] | None]:
        """None for a player who may have played in a round that is missing."""
        unseen = self._event.unseen_rounds.intersection(self._rounds)
        return {
            number: self._played(number) if unseen <= card.games.keys() else None
            for number, card in self._event.scorecards.items()
        }

    @cached_property
    def _top(self) -> float:
        return max(self._points.values())

    @cached_property
    def _bye_opponent(self) -> float:
        return min(self._points.values()) if self._event.scoring.bye_opponent == "lowest" else 0
