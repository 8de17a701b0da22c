"""A sheet as the model is shown it."""

import re
from dataclasses import dataclass

import orjson

from shoutan_extract.sheets import Grid
from shoutan_extract.sheets.formats import Rows
from shoutan_extract.sheets.reader import rectangle

_DIGITS = re.compile(r"\d+")
_WORDS = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class Source:
    """Rows are numbered from 1, as in a spreadsheet."""

    grid: Grid
    filename: str
    rows: Rows
    lines: dict[int, str]  # The rows that are not blank, with their cells joined.

    @classmethod
    def of(cls, grid: Grid, filename: str) -> "Source":
        rows = rectangle(grid)
        lines = {number: " ".join(filter(None, row)) for number, row in enumerate(rows, 1) if any(row)}
        return cls(grid, filename, rows, lines)

    @property
    def may_hold_games(self) -> bool:
        """Tokens are spent only where a good part of the lines have both a number and a name."""
        likely = sum(bool(_DIGITS.search(line) and _WORDS.search(line)) for line in self.lines.values())
        return likely > 0 and 4 * likely >= len(self.lines)

    def as_cells(self, number: int) -> str:
        cells = {str(column): cell[:60] for column, cell in enumerate(self.rows[number - 1], 1) if cell}
        return f"{number}: {orjson.dumps(cells).decode()}"

    def as_text(self, numbers: list[int]) -> str:
        return "\n".join(f"{number}: {self.lines[number]}" for number in numbers)
