"""Finds the headers in a grid, each of one row or several."""

from collections.abc import Iterator
from dataclasses import dataclass

from shoutan_extract.sheets.formats import Rows
from shoutan_extract.sheets.headings import Colour, Heading, read_heading
from shoutan_extract.sheets.values import BLANKS, is_number, word


@dataclass(frozen=True)
class Header:
    rows: range
    headings: dict[int, Heading]  # By column, from left to right.
    colours: dict[int, Colour]  # Wherever a colour is named, on any of the rows.
    unknown: dict[int, str]


def find_headers(rows: Rows) -> Iterator[Header]:
    """The rows must be of one width."""
    end = 0
    for index, row in enumerate(rows):
        if index < end or not names_players(row):
            continue
        lines = [index - 1, index] if index > end and _share_known(rows[index - 1]) == 1 else [index]
        for below in range(index + 1, min(index + 4, len(rows))):
            if is_subheader(rows[below]):
                lines.append(below)
            elif any(rows[below]) and (_has_figures(rows[below]) or "name" in _fields(rows[lines[-1]])):
                break
        end = lines[-1] + 1
        yield _merge([rows[line] for line in lines], range(lines[0], end))


def names_players(row: list[str]) -> bool:
    if next(filter(None, row), "").isdecimal():  # Most rows, and quick to tell.
        return False
    if _has_figures(row):  # A crosstable may head its rounds 1, 2, 3, but 选手1 is more likely a player.
        return "姓名" in map(word, row)
    fields = _fields(row)
    return "name" in fields or fields.count("side") > 1


def is_subheader(row: list[str]) -> bool:
    return _share_known(row) > 0.5 and not _has_figures(row)


def _fields(row: list[str]) -> list[str]:
    return [heading.field for heading in map(read_heading, row) if heading]


def _has_figures(row: list[str]) -> bool:
    return any(is_number(cell) and not read_heading(cell) for cell in row)


def _share_known(row: list[str]) -> float:
    cells = [cell for cell in row if cell not in BLANKS]
    return len(_fields(cells)) / len(cells) if len(cells) > 1 else 0


def _merge(rows: Rows, span: range) -> Header:
    """The lowest heading says what a column holds. Those above it add a colour or a round."""
    headings: dict[int, Heading] = {}
    colours: dict[int, Colour] = {}
    unknown: dict[int, str] = {}
    shared = None  # A heading such as 结果, merged over 黑 and 白.
    for column, cells in enumerate(zip(*rows, strict=True)):
        stack = [heading for heading in map(read_heading, cells) if heading]
        lowest = next(filter(None, reversed(cells)), "")
        if colour := next((heading.colour for heading in stack if heading.colour), None):
            colours[column] = colour
        is_side = bool(stack) and stack[-1].field == "side"
        if is_side and (shared or stack[0].field != "side"):
            headings[column] = Heading(shared or stack[0].field, stack[-1].colour)
            shared = None if shared else stack[0].field
        elif lowest.isdecimal() and len(lowest) < 3:  # A crosstable may head its rounds 1, 2, 3.
            headings[column] = Heading("meeting", round=int(lowest))
        elif read_heading(lowest) or (stack and stack[0].field == "meeting"):
            headings[column] = stack[-1]._replace(round=stack[-1].round or stack[0].round)
        elif lowest:
            unknown[column] = lowest
    return Header(span, headings, colours, unknown)
