"""The promotion outlook, as it is stored with a group."""

from typing import Literal

from pydantic import BaseModel


class Prospect(BaseModel):
    status: Literal["certain", "impossible", "open"]
    award: str | None = None  # The best that is certain. None where only the girl's place makes it so.
    hope: str | None = None  # The best that is still possible, if that is better.
    girl_place: bool = False  # Whether the girl's place may fall to this player.
    chances: list[float] = []  # Where open: the estimated chance after 0, 1, 2… further wins.


class Line(BaseModel):
    """The figures of the last player inside a quota."""

    figure: float  # By the group's leading criterion.
    points: float
    estimated: bool
    missed: int = 0  # Players with as many points who are outside it.


class Quota(BaseModel):
    entrants: int
    fewest: int
    most: int
    line: Line | None = None


class Outlook(BaseModel):
    prospects: dict[str, Prospect]  # By player's number.
    quotas: list[Quota | None] = []  # One for each tier; None for a tier that goes by wins alone.
    finished: bool = False  # Every result is in.
