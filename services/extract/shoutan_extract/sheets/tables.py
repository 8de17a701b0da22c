"""What a sheet says. `shoutan parse` prints these."""

from typing import Literal

from pydantic import BaseModel

from shoutan_tournament.rules.games import Result


class Seat(BaseModel):
    number: str
    name: str
    team: str | None = None
    prior_points: float | None = None


class Game(BaseModel):
    board: int | None
    black: Seat
    white: Seat | None
    result: Result


class Pairings(BaseModel):
    kind: Literal["pairings"] = "pairings"
    group: str | None
    round: int | None
    colours_known: bool
    games: list[Game]
    warnings: list[str] = []

    @property
    def seats(self) -> list[Seat]:
        return [seat for game in self.games for seat in (game.black, game.white) if seat]
