"""What reconciling gives. Players and games have the fields of their database rows."""

from dataclasses import dataclass
from typing import NamedTuple

from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.reconcile.sources import Line, Seat
from shoutan_tournament.rules.regulations import Scoring, Sex


class Player(NamedTuple):
    number: str
    name: str
    team: str | None
    sex: Sex | None
    grade: str | None
    withdrawn: bool
    published_rank: int | None = None
    published_points: float | None = None
    published_opponent_points: float | None = None
    published_total_score: float | None = None

    @staticmethod
    def of(seat: Seat, withdrawn: bool, line: Line | None) -> "Player":
        person = (seat.number, seat.name, seat.team, seat.sex, seat.grade, withdrawn)
        if line is None:
            return Player(*person)
        return Player(*person, line.rank, line.seat.points, line.opponent_points, line.total_score)


class Game(NamedTuple):
    round: int
    black: str
    white: str | None
    board: int | None
    colours_known: bool
    result: Result
    inferred: bool
    black_prior: float | None
    white_prior: float | None

    @property
    def is_forfeit(self) -> bool:
        return self.result.endswith("forfeit")


class Finding(NamedTuple):
    """Something that the organiser should check, though it holds nothing up."""

    round: int | None
    text: str


@dataclass(frozen=True)
class Record:
    players: list[Player]
    games: list[Game]
    incomplete_rounds: set[int | None]
    scoring: Scoring
    published_round: int | None
    findings: list[Finding]
