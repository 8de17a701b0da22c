"""What a group's record is derived from. These are stored, so a new field goes last and has a default."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.regulations import Sex


def number_key(number: str) -> str:
    """007 and 7 are one player, since a spreadsheet drops the zeros when it saves."""
    return number.lstrip("0") or "0"


class Seat(NamedTuple):
    """A player as one table gives him."""

    number: str  # Empty where the table has only names.
    name: str
    team: str | None = None
    sex: Sex | None = None
    grade: str | None = None
    points: float | None = None  # In a pairing, before the round; in a ranking, the total.

    def __str__(self) -> str:
        return self.name if self.number in ("", self.name) else f"{self.number}号{self.name}"


class Pairing(NamedTuple):
    board: int | None
    black: Seat
    white: Seat | None
    result: Result = "unknown"
    colours_known: bool = True

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.black, self.white) if self.white else (self.black,)

    @property
    def numbers(self) -> tuple[str, ...]:
        return (self.black.number, self.white.number) if self.white else (self.black.number,)


class Meeting(NamedTuple):
    """One player's round in a crosstable."""

    round: int
    opponent: str | None
    colour: Literal["black", "white"] | None
    points: float | None  # The total after the round.


class Line(NamedTuple):
    seat: Seat
    rank: int | None = None
    opponent_points: float | None = None
    total_score: float | None = None
    meetings: tuple[Meeting, ...] = ()


@dataclass(frozen=True)
class Sheet:
    """All or a page of one round's pairings."""

    round: int
    pairings: list[Pairing]
    whole_round: bool = False
    rows_unread: bool = False
    from_photo: bool = False
    kind: Literal["pairings"] = "pairings"
    points_for_win: int | None = None  # As most of its scores show: 1 for 1-0, and 2 for 2:0.

    @property
    def seats(self) -> list[Seat]:
        return [seat for pairing in self.pairings for seat in pairing.seats]


@dataclass(frozen=True)
class Ranking:
    """Published standings, or a crosstable."""

    round: int | None  # The one that they follow, if it is stated.
    lines: list[Line]
    from_photo: bool = False
    kind: Literal["ranking"] = "ranking"

    @property
    def seats(self) -> list[Seat]:
        return [line.seat for line in self.lines]


@dataclass(frozen=True)
class Entries:
    seats: list[Seat]
    from_photo: bool = False
    kind: Literal["entries"] = "entries"


@dataclass(frozen=True)
class ResultCorrection:
    """It holds for as long as these two meet in this round."""

    round: int
    black: str
    white: str
    result: Result
    kind: Literal["result"] = "result"


@dataclass(frozen=True)
class Rename:
    number: str
    name: str
    team: str | None = None
    kind: Literal["rename"] = "rename"


Table = Sheet | Ranking | Entries
Source = Table | ResultCorrection | Rename
