"""Where each field of a table stands."""

from dataclasses import dataclass, field
from typing import Literal

from shoutan_extract.sheets.headings import Heading

Kind = Literal["pairings", "crosstable", "standings", "entries"]
Columns = dict[str, int]
Found = dict[str, list[int]]

PERSON = ("number", "name", "team", "sex", "grade")


@dataclass(frozen=True)
class Layout:
    """One block of columns. Several may stand side by side under one header."""

    kind: Kind
    span: range
    shared: Columns  # The board, the group and the round.
    people: list[Columns]  # The left side and the right, or the row's one player.
    result: list[int] = field(default_factory=list)
    black_is_left: bool | None = None
    rounds: dict[int, Columns] = field(default_factory=dict)


def by_field(headings: dict[int, Heading]) -> Found:
    found: Found = {}
    for column, heading in headings.items():
        found.setdefault(heading.field, []).append(column)
    return found


def shared_columns(found: Found) -> Columns:
    return {key: found[key][0] for key in ("board", "group", "round") if key in found}


def names_a_list(title: str) -> bool:
    return "名单" in title or "报名" in title
