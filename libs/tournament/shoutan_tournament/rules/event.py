"""One group's play so far, and each player's points from round to round."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.reconcile.record import Game, Player
from shoutan_tournament.rules.regulations import GroupRules, Scoring

Outcome = Literal["win", "loss", "draw", "bye", "unknown"]

OUTCOMES: dict[Result, tuple[Outcome, Outcome]] = {
    "black_win": ("win", "loss"),
    "white_win": ("loss", "win"),
    "black_win_forfeit": ("win", "loss"),
    "white_win_forfeit": ("loss", "win"),
    "double_forfeit": ("loss", "loss"),
    "draw": ("draw", "draw"),
    "bye": ("bye", "bye"),
    "unknown": ("unknown", "unknown"),
}


class Played(NamedTuple):
    """A game, from one player's side."""

    game: Game
    opponent: str | None
    outcome: Outcome
    prior: float | None


class Total(NamedTuple):
    points: float  # The least that the player can have.
    unknown: int  # Rounds that may add to it.


@dataclass
class Scorecard:
    games: dict[int, Played] = field(default_factory=dict)  # By round.
    totals: list[Total] = field(default_factory=list)  # After each round, beginning with round 0.


@dataclass(frozen=True, eq=False)
class Event:
    players: Sequence[Player]
    games: Sequence[Game]
    rules: GroupRules = field(default_factory=GroupRules)
    sheet_scoring: Scoring = field(default_factory=Scoring)
    incomplete_rounds: Collection[int] = ()
    published_round: int | None = None  # The round that the players' published figures follow.

    @property
    def scoring(self) -> Scoring:
        return self.rules.scoring or self.sheet_scoring

    @cached_property
    def gains(self) -> dict[Outcome, float]:
        """The outcomes that score."""
        return {"win": self.scoring.win, "draw": self.scoring.for_draw, "bye": self.scoring.for_bye}

    @cached_property
    def last_round(self) -> int:
        """The latest round that anything is known of."""
        return max([self.published_round or 0, *(game.round for game in self.games)])

    @cached_property
    def scored_round(self) -> int:
        """The latest round that is mostly decided. Sheets are posted before play, so seldom the last."""
        games = [game for game in self.games if game.round == self.last_round and game.white]
        decided = 2 * sum(game.result != "unknown" for game in games) > len(games)
        return max(self.last_round - (not decided), self.published_round or 0)

    @cached_property
    def unseen_rounds(self) -> set[int]:
        """Rounds in which a player without a game may yet have played."""
        posted = {game.round for game in self.games}
        return set(range(1, self.last_round + 1)) - posted | set(self.incomplete_rounds)

    @cached_property
    def scorecards(self) -> Mapping[str, Scorecard]:
        cards = {player.number: Scorecard() for player in self.players}
        for game in sorted(self.games, key=lambda game: game.round):
            black, white = OUTCOMES[game.result]
            cards[game.black].games[game.round] = Played(game, game.white, black, game.black_prior)
            if game.white:
                cards[game.white].games[game.round] = Played(game, game.black, white, game.white_prior)
        for card in cards.values():
            card.totals = self._totals(card.games)
        return cards

    def _totals(self, games: Mapping[int, Played]) -> list[Total]:
        """Results are added up. Printed prior points only fill gaps, and only where they are possible."""
        win, gains = self.scoring.win, self.gains
        totals, points, unknown, absent = [Total(0, 0)], 0.0, 0, 0
        for number in range(1, self.last_round + 1):
            if played := games.get(number):
                points += gains.get(played.outcome, 0)
                unknown += played.outcome == "unknown"
            elif number in self.unseen_rounds:
                unknown += 1
            else:
                absent += 1  # A latecomer may have been given points.
            prior = following.prior if (following := games.get(number + 1)) else None
            if prior is not None and points <= prior <= points + win * (unknown + absent):
                points, unknown, absent = prior, 0, 0
            totals.append(Total(points, unknown))
        return totals
