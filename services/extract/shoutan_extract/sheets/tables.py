"""What a sheet says. `shoutan parse` prints these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, PlainSerializer

from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.reconcile.sources import number_key as number_key
from shoutan_tournament.rules.regulations import Sex

Score = Annotated[float, PlainSerializer(lambda score: int(score) if score % 1 == 0 else score)]

# For each field that has a column, its row and column in the grid, counted from 0.
Cells = dict[str, tuple[int, int]]

_NOT_PRINTED = {"sheet", "row", "cells", "numbered", "unread_rows", "points_for_win"}


class Person(BaseModel):
    """A field is unset where the sheet has no such column, and None where the cell is empty."""

    name: str
    team: str | None = None
    sex: Sex | None = None
    grade: str | None = None
    cells: Cells = Field(default_factory=dict)


class Sourced(BaseModel):
    sheet: str = ""
    row: int = 0  # Counted from 1, as a spreadsheet shows it.


class Seat(Person):
    number: str
    prior_points: Score | None = None


class Game(Sourced):
    board: int | None
    black: Seat
    white: Seat | None
    result: Result
    points_for_win: int | None = None  # Where the result is written as a score that shows it.
    cells: Cells = Field(default_factory=dict)


class Entrant(Person, Sourced):
    number: str | None = None


class Standing(Entrant):
    rank: int | None = None
    points: Score | None = None
    opponent_points: Score | None = None
    total_score: Score | None = None


class Meeting(BaseModel):
    """One player's round in a crosstable."""

    round: int
    opponent: str | None  # A number, or None for a bye.
    colour: Literal["black", "white"] | None  # This player's.
    points: Score | None  # The total after this round.


class CrosstableRow(Standing):
    number: str
    rounds: list[Meeting]  # A round in which the player was not paired is left out.


class BaseTable(BaseModel):
    kind: str
    group: str | None
    round: int | None = None
    sheet: str = ""
    warnings: list[str] = Field(default_factory=list)
    unread_rows: list[int] = Field(default_factory=list)  # Each has its warning.

    def printed(self) -> dict[str, Any]:
        """Without source positions, and without the keys that have no column."""
        head = {"kind": self.kind, "group": self.group, "round": self.round}
        body = _without_sources(self.model_dump(exclude_unset=True, exclude={"warnings"}))
        return {**head, **body, "warnings": self.warnings}


class Pairings(BaseTable):
    kind: Literal["pairings"] = "pairings"
    colours_known: bool
    games: list[Game]
    numbered: bool = True  # Where the sheet has no numbers, each seat's name stands in for one.

    @property
    def seats(self) -> list[Seat]:
        return [seat for game in self.games for seat in (game.black, game.white) if seat]


class Crosstable(BaseTable):
    """`round` is the last one that it holds."""

    kind: Literal["crosstable"] = "crosstable"
    rows: list[CrosstableRow]


class Standings(BaseTable):
    """`round` is the one after which they stand, if the title says."""

    kind: Literal["standings"] = "standings"
    rows: list[Standing]


class EntryList(BaseTable):
    kind: Literal["entries"] = "entries"
    rows: list[Entrant]


Table = Annotated[Pairings | Crosstable | Standings | EntryList, Field(discriminator="kind")]


def _without_sources(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_sources(item) for item in value]
    if isinstance(value, dict):
        kept = [key for key in value if key not in _NOT_PRINTED]
        if "name" in value and value.get("number") == value["name"]:
            kept.remove("number")
        return {key: _without_sources(value[key]) for key in sorted(kept, key=lambda key: key != "number")}
    return value
