"""One row of one block, read field by field. What is unclear in it becomes a warning."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from shoutan_extract.sheets import values
from shoutan_extract.sheets.layouts.layout import Columns
from shoutan_extract.sheets.values import Unclear

READERS: dict[str, Callable[[str], Any]] = {
    "board": values.read_board,
    "number": values.read_number,
    "name": values.read_words,
    "team": values.read_words,
    "sex": values.read_sex,
    "grade": values.read_grade,
    "rank": values.read_rank,
    "prior_points": values.read_score,
    "points": values.read_score,
    "opponent_points": values.read_score,
    "total_score": values.read_total,
}
_ESSENTIAL = ("number", "name")
_NUMBER_THEN_NAME = re.compile(r"[\[(]?(?P<number>[A-Z]?\d{1,6})[\])号.、 -]*(?P<name>[^\d\W][^\d]*)")
_NAME_THEN_NUMBER = re.compile(r"(?P<name>[^\d(\[]+?) ?[\[(](?P<number>[A-Z]?\d{1,6})号?[\])]")


@dataclass
class Line:
    sheet: str
    index: int
    cells: list[str]
    doubts: list[str] = field(default_factory=list)

    def value(self, key: str, cell: str) -> Any:
        try:
            return READERS[key](cell)
        except Unclear as cause:
            if key in _ESSENTIAL:
                raise
            self.doubts.append(f"{cause}，这一项留空")
            return None

    def person(self, columns: Columns) -> dict[str, Any]:
        """The fields that have a column, and where each stands."""
        person = {key: self.value(key, self.cells[column]) for key, column in columns.items()}
        person["cells"] = {key: (self.index, column) for key, column in columns.items()}
        if "number" not in columns and (name := self.cells[columns["name"]]):
            both = _NUMBER_THEN_NAME.fullmatch(name) or _NAME_THEN_NUMBER.fullmatch(name)
            if both:
                person |= {"number": both["number"], "name": values.read_words(both["name"])}
        if person["name"] and not any(map(str.isalpha, person["name"])) and "=" not in person["name"]:
            raise Unclear(f"“{person['name'][:20]}”不像姓名，各列可能错位了")
        return person


def at_row(sheet: str, row: int, message: str) -> str:
    return f"“{sheet}”第{row}行：{message}。"
