"""Text whose columns are set off only by spaces, so that an empty cell leaves no trace.

Each word goes to a column that can hold a word of its kind. A line that fits in two ways is left whole,
and the reader reports it.
"""

import re
from collections.abc import Iterator
from itertools import islice

from shoutan_extract.sheets import limits
from shoutan_extract.sheets.formats import Rows
from shoutan_extract.sheets.headers import is_subheader, names_players
from shoutan_extract.sheets.headings import Heading, read_heading
from shoutan_extract.sheets.results import is_result
from shoutan_extract.sheets.values import BLANKS, is_bye, is_number, word

_ALONE = r"(?![男女和胜负对])[\u3400-\u9fff]"
_PADDED = re.compile(rf"(?<!\S)({_ALONE}) ({_ALONE})(?!\S)")
_SPACED_ORDINAL = re.compile(r"第 ?(\w{1,3}) ?([轮輪页頁])")  # In a title, or its pieces may fit the columns.
_CELL_WITH_SPACES = re.compile(r"\d\S* : \d\S*|[A-Za-z]{2,}(?: [A-Za-z]{2,})+|\S+")
_MOST_COLUMNS_TRIED = 24
_SCORE = re.compile(r"-?[\d.]+|[\d.]+ ?: ?[\d.]+")
_GRADE = re.compile(r".{0,5}[段级]位?|无")


def spread(rows: Rows) -> Rows:
    """Rows that already have their cells are returned as they are."""
    filled = [sum(map(bool, row)) for row in rows]
    if filled.count(1) <= 2 * sum(count > 1 for count in filled):
        return rows
    texts = (_SPACED_ORDINAL.sub(r"第\1\2", " ".join(filter(None, row))) for row in rows)
    lines = [_PADDED.sub(r"\1\2", text).split() for text in texts]
    fields: list[str] = []
    for index, words in enumerate(lines):
        below = lines[index + 1] if index + 1 < len(lines) else []
        if len(words) > limits.COLUMNS:
            lines[index] = [" ".join(words)]
        elif names_players(words):
            if is_subheader(below) and len(below) <= limits.COLUMNS:
                words, lines[index + 1] = _flatten(words, below), []
            lines[index] = words = _with_middle(words)
            fields = [heading.field if (heading := read_heading(each)) else "other" for each in words]
        elif fields and words:
            lines[index] = _align(words, fields)
    return lines


def _flatten(upper: list[str], lower: list[str]) -> list[str]:
    """Share the lower headings equally among the labels above them, such as 黑方 and 白方."""
    labels = [each for each in upper if (found := read_heading(each)) and found.field in ("side", "meeting")]
    if labels == upper and names_players(lower):
        sides = iter(labels)
        return [next(sides, "") + each if read_heading(each) == Heading("name") else each for each in lower]
    if not labels or len(lower) % len(labels):
        return upper
    below, share = iter(lower), len(lower) // len(labels)
    headings = []
    for label in upper:
        headings += [label + each for each in islice(below, share)] if label in labels else [label]
    return headings


def _with_middle(header: list[str]) -> list[str]:
    """A mirrored sheet has no heading over its colon."""
    for index in range(1, len(header)):
        if header[index - 1] == header[index]:
            return [*header[:index], ":", *header[index:]]
    return header


def _align(words: list[str], fields: list[str]) -> list[str]:
    line = " ".join(words)
    if "points versus points" in " ".join(fields):
        words = line.replace(":", " : ").split()
    if len(words) == len(fields) and all(map(_can_hold, fields, words)):
        return words
    if "opponent" not in fields and len(fields) <= _MOST_COLUMNS_TRIED:
        for attempt in (words, _CELL_WITH_SPACES.findall(line)):
            if fits := sorted(islice(_fits(attempt, fields), 200)):
                return fits[0][1] if len(fits) == 1 or fits[0][0] < fits[1][0] else [line]
    return words if len(words) == len(fields) else [line]


def _fits(words: list[str], fields: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Every way to leave some columns empty, with how unlikely it is."""
    if not words:
        yield 0, [""] * len(fields)
    elif is_bye(words[0]) and len(words) == 1 and (names := {"name", "side"} & {*fields}):
        place = fields.index(min(names))
        yield 0, [words[0] if index == place else "" for index in range(len(fields))]
    elif len(words) <= len(fields):
        field = fields[0]
        if _can_hold(field, words[0]):
            yield from ((cost, [words[0], *cells]) for cost, cells in _fits(words[1:], fields[1:]))
        if field not in ("name", "side") and (field != "number" or any(is_bye(each) for each in words)):
            price = 0 if field in ("result", "versus", "other") else 2 if field == "number" else 1
            yield from ((cost + price, ["", *cells]) for cost, cells in _fits(words, fields[1:]))


def _can_hold(field: str, text: str) -> bool:
    match field:
        case "board" | "number" | "serial" | "rank":
            return is_number(text) or text in BLANKS
        case "points" | "score" | "total" | "total_score" | "opponent_points":
            return bool(_SCORE.fullmatch(text))
        case "result" | "versus":
            return is_result(text) or text == "弃权"
        case "sex":
            return text in ("男", "女")
        case "grade":
            return bool(_GRADE.fullmatch(word(text)))
        case "name" | "side" | "team":
            is_other = (
                is_number(text) or is_result(text) or _can_hold("sex", text) or _can_hold("grade", text)
            )
            return not is_other and (field != "team" or not is_bye(text))
    return True
