"""The games as the model submits them, and the checks that hold it to the source."""

import re
from collections import Counter

from pydantic import BaseModel, Field

from shoutan_extract.pairing_agent.source import Source
from shoutan_extract.sheets.tables import Game, Seat, number_key
from shoutan_extract.sheets.values import tidy
from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.spelling import clean_name

_FIGURE = re.compile(r"[A-Za-z]?\d+(?:\.5)?")


class Player(BaseModel):
    number: str | None = Field(default=None, max_length=20, coerce_numbers_to_str=True)
    name: str = Field(min_length=1, max_length=100, description="Exactly as written, even if misspelt.")
    team: str | None = Field(default=None, max_length=100)
    prior_points: float | None = Field(default=None, ge=0, le=999, description="The total before this round.")

    def seat(self) -> Seat:
        name = clean_name(self.name)
        given = {"team": self.team and clean_name(self.team), "prior_points": self.prior_points}
        kept = {key: value for key, value in given.items() if value is not None}
        return Seat.model_validate({"number": tidy(self.number or "") or name, "name": name, **kept})


class SubmittedGame(BaseModel):
    rows: list[int] = Field(min_length=1, max_length=6, description="The rows on which this game is written.")
    board: int | None = Field(default=None, ge=1, le=99_999)
    black: Player = Field(description="The first named, if no colours are given. The lone player of a bye.")
    white: Player | None = Field(default=None, description="Null for a bye (轮空).")
    result: Result = Field(default="unknown", description="unknown unless it is written.")

    @property
    def players(self) -> list[Player]:
        return [player for player in (self.black, self.white) if player]

    def game(self, sheet: str) -> Game:
        white = self.white.seat() if self.white else None
        result = self.result if white else "bye"
        return Game(
            board=self.board,
            black=self.black.seat(),
            white=white,
            result=result,
            sheet=sheet,
            row=self.rows[0],
        )


class Games(BaseModel):
    """Submit every game in the rows. Leave out a field that is not written."""

    games: list[SubmittedGame]
    other_rows: list[int] = Field(description="Every row that holds no game: titles, headers, signatures.")


def find_faults(submitted: Games, source: Source, rows: list[int]) -> list[str]:
    claimed = {row for game in submitted.games for row in game.rows} | set(submitted.other_rows)
    faults = []
    if missing := sorted(set(rows) - claimed):
        faults.append(f"rows {missing[:20]} are in neither games nor other_rows")
    for game in submitted.games:
        if game.rows[0] not in rows or not set(game.rows) <= source.lines.keys():
            faults.append(f"rows {game.rows} are not among those asked for")
            continue
        if game.white and game.result == "bye":
            faults.append(f"row {game.rows[0]}: a bye has one player")
        text = " ".join(source.lines[row] for row in game.rows)
        faults += [f"{value!r} is not written in rows {game.rows}" for value in _invented(game, text)]
    return faults


def unused_rows(submitted: Games, source: Source) -> list[int]:
    """The rows with enough figures left over for a game that was passed by."""
    used: dict[int, Counter[str]] = {row: Counter() for row in submitted.other_rows if row in source.lines}
    for game in submitted.games:
        for row in game.rows:
            used.setdefault(row, Counter()).update(_figures(game))
    playing = {row for game in submitted.games for row in game.rows}
    # A game's result may be written as two figures, which are not submitted as such.
    spare = Counter(row for game in submitted.games for row in game.rows if game.result != "unknown")
    return [
        row
        for row, figures in used.items()
        if (_written(source.lines[row]) - figures).total() > (2 * spare[row] + 2 if row in playing else 0)
    ]


def _invented(game: SubmittedGame, text: str) -> list[str]:
    squeezed = text.replace(" ", "")
    words = [word for player in game.players for word in (player.name, player.team) if word is not None]
    absent = [word for word in words if not (key := tidy(word).replace(" ", "")) or key not in squeezed]
    return absent + list(_figures(game) - _written(text))


def _figures(game: SubmittedGame) -> Counter[str]:
    numbers = [tidy(player.number) for player in game.players if player.number]
    points = [f"{player.prior_points:g}" for player in game.players if player.prior_points is not None]
    return Counter(map(number_key, [*numbers, *points, *([str(game.board)] if game.board else [])]))


def _written(text: str) -> Counter[str]:
    return Counter(map(number_key, _FIGURE.findall(text)))
