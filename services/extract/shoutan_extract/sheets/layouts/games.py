"""The columns of a pairing sheet. Its first rows settle what the headings leave open."""

import re
from collections import defaultdict
from collections.abc import Callable

from shoutan_extract.sheets.formats import Rows
from shoutan_extract.sheets.headers import Header
from shoutan_extract.sheets.headings import Heading
from shoutan_extract.sheets.layouts.layout import (
    PERSON,
    Columns,
    Found,
    Layout,
    by_field,
    shared_columns,
)
from shoutan_extract.sheets.results import is_result, read_result
from shoutan_extract.sheets.values import Unclear, is_number


def layout_of_games(header: Header, block: dict[int, Heading], span: range, body: Rows) -> Layout:
    found = defaultdict(list, by_field(block))
    if len(found["name"]) != 2:
        raise Unclear("表头里看不出对局的双方")
    serials = found.pop("serial", [])
    if not found["number"] and len(serials) > 1:
        serials, found["number"] = serials[:-2], serials[-2:]
    if serials:
        found.setdefault("board", serials)
    unheaded = [at for at in span if at not in block and at not in header.unknown]
    _find_numbers(found, unheaded, body)
    _find_beside_colon(found, unheaded, body)
    _place_scores(found, body)
    _find_result(found, unheaded, body)
    if not found["number"] and sum(_mostly(body, at, is_number) for at in header.unknown if at in span) > 1:
        raise Unclear(f"不认识表头“{'、'.join(dict.fromkeys(header.unknown.values()))}”")

    colours = [colour for column, colour in header.colours.items() if column in span]
    people = _sides(found, block, header)
    black_is_left = colours[0] == "black" if colours else None
    return Layout("pairings", span, shared_columns(found), people, found["result"][:2], black_is_left)


def _sides(found: Found, block: dict[int, Heading], header: Header) -> list[Columns]:
    people: list[Columns] = [{}, {}]
    left, right = found["name"]
    for key in (*PERSON, "points"):
        columns = found[key]
        if len(columns) > 2:
            raise Unclear("同一方有几列的表头意思相同")
        for order, column in enumerate(columns):
            colour = block[column].colour if column in block else None
            if colour and block.get(left, Heading("")).colour:
                side = colour != header.colours[left]
            else:
                side = bool(order) if len(columns) == 2 else abs(column - right) < abs(column - left)
            people[side]["prior_points" if key == "points" else key] = column
    for key, heading in (("name", "姓名"), ("number", "编号")):
        if (key in people[0]) != (key in people[1]):
            raise Unclear(f"只有一方有“{heading}”列")
    return people


def _find_numbers(found: Found, unheaded: list[int], body: Rows) -> None:
    """黑方 may be merged over a number and a name, with no headings below it."""
    names = found["name"]
    if not found["number"] and all(_mostly(body, at, is_number) and at + 1 in unheaded for at in names):
        found["number"], found["name"] = names, [at + 1 for at in names]


def _find_beside_colon(found: Found, unheaded: list[int], body: Rows) -> None:
    """Numbers on either side of a colon are prior points, unless they are headed 成绩."""
    left, right = found["name"]
    colon = next((at for at in range(left + 1, right) if _mostly(body, at, lambda cell: ":" in cell)), None)
    if colon is None:
        return
    headed = {colon - 1, colon, colon + 1} - {*unheaded, *found["versus"]}
    if _mostly(body, colon + 1, is_number):
        if headed and headed <= {*found["result"]}:
            found["score"], found["result"] = [colon - 1, colon + 1], []
        elif len(found["points"]) < 2 and headed <= {*found["points"]}:
            found["points"] = [colon - 1, colon + 1]
    is_open = colon not in found["result"] and not found["points"]
    if found["points"] == [colon] or (is_open and _holds_totals(body, colon)):
        found["points"] = [colon, colon]  # One cell holds both, as in 4:4.


def _place_scores(found: Found, body: Rows) -> None:
    """A score for each side may be this game's or the total so far."""
    if len(scores := found["score"]) == 2:
        games = (row for row in body if row[found["name"][1]])
        are_results = all(is_result(f"{row[scores[0]]}:{row[scores[1]]}") for row in games)
        key = "result" if are_results or found["points"] else "points"
        found[key] = found[key] or scores


def _find_result(found: Found, unheaded: list[int], body: Rows) -> None:
    """Its heading may be merged over two columns, or be missing."""
    left, right = found["name"]
    match found["result"]:
        case [only] if only + 1 in unheaded and _mostly(body, only + 1, is_number):
            found["result"].append(only + 1)
        case []:
            free = [
                at for at in (*found["versus"], *unheaded) if left < at < right and at not in found["points"]
            ]
            found["result"] = [at for at in free if _mostly(body, at, is_result)][:1]


def _holds_totals(body: Rows, column: int) -> bool:
    """Players on equal points meet all the time, while draws are rare."""
    pairs = [cell for row in body if re.fullmatch(r"[\d.]+:[\d.]+", cell := row[column].replace(" ", ""))]
    return 4 * sum(not is_result(pair) or read_result(pair) == "draw" for pair in pairs) > len(pairs)


def _mostly(body: Rows, column: int, holds: Callable[[str], bool]) -> bool:
    cells = [row[column] for row in body if row[column]]
    return 2 * sum(map(holds, cells)) > len(cells)
