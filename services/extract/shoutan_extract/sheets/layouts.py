"""From a header to the kind of table under it, and the place of every field."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from shoutan_extract.sheets.formats import Rows
from shoutan_extract.sheets.headers import Header
from shoutan_extract.sheets.headings import Heading
from shoutan_extract.sheets.results import is_result, read_result
from shoutan_extract.sheets.values import Unclear, is_number

Kind = Literal["pairings", "crosstable", "standings", "entries"]
Columns = dict[str, int]
Found = dict[str, list[int]]

_PERSON = ("number", "name", "team", "sex", "grade")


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


def read_layouts(header: Header, body: Rows, title: str) -> list[Layout]:
    """`body` is the first rows of data, which settle what the headings leave open."""
    headings = dict(header.headings)
    counts = Counter(heading.field for heading in headings.values())
    if counts["name"] < max(counts["side"], 1):  # 黑方 alone heads a column of names.
        headings |= {at: each._replace(field="name") for at, each in headings.items() if each.field == "side"}
    names = sum(heading.field == "name" for heading in headings.values())
    of_games = bool(header.colours) or any(counts[key] for key in ("board", "side", "versus"))
    of_players = counts["rank"] or counts["opponent"] or any(word in title for word in ("名单", "报名"))
    paired = names > 1 and (of_games or not (of_players or (counts["serial"] == names and "轮" not in title)))
    if not names or (paired and names % 2) or (counts["board"] and not paired):
        raise Unclear("表头里看不出对局的双方")

    layouts = []
    for span in _blocks(headings, names // 2 if paired else names, len(body[0])):
        block = {column: heading for column, heading in headings.items() if column in span}
        layouts.append(_games(header, block, span, body) if paired else _players(header, block, span, title))
    return layouts


def _blocks(headings: dict[int, Heading], count: int, width: int) -> list[range]:
    """A block begins where the first heading that every block has comes round again."""
    if count == 1:
        return [range(width)]
    starts = next((at for at in _by_field(headings).values() if len(at) % count == 0), [])
    if not starts:
        raise Unclear("并排的几张表，表头不一致")
    return [range(*ends) for ends in pairwise([0, *starts[:: len(starts) // count][1:], width])]


def _games(header: Header, block: dict[int, Heading], span: range, body: Rows) -> Layout:
    found = _by_field(block)
    if len(found.get("name", [])) != 2:
        raise Unclear("表头里看不出对局的双方")
    serials = found.pop("serial", [])
    if "number" not in found and len(serials) > 1:
        serials, found["number"] = serials[:-2], serials[-2:]
    if serials:
        found.setdefault("board", serials)
    unheaded = [at for at in span if at not in block and at not in header.unknown]
    _find_numbers(found, unheaded, body)
    _find_scores(found, unheaded, body)
    if "number" not in found and sum(_holds_numbers(body, at) for at in header.unknown if at in span) > 1:
        raise Unclear(f"不认识表头“{'、'.join(dict.fromkeys(header.unknown.values()))}”")

    colours = [colour for column, colour in header.colours.items() if column in span]
    people = _sides(found, block, header)
    black_is_left = colours[0] == "black" if colours else None
    return Layout("pairings", span, _shared(found), people, found.get("result", [])[:2], black_is_left)


def _sides(found: Found, block: dict[int, Heading], header: Header) -> list[Columns]:
    people: list[Columns] = [{}, {}]
    left, right = found["name"]
    for key in (*_PERSON, "points"):
        columns = found.get(key, [])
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
    if "number" not in found and all(_holds_numbers(body, at) and at + 1 in unheaded for at in names):
        found["number"], found["name"] = names, [at + 1 for at in names]


def _find_scores(found: Found, unheaded: list[int], body: Rows) -> None:
    """Tell results from prior points. Numbers on either side of a colon are points, unless headed 成绩."""
    left, right = found["name"]
    middle = [at for at in range(left + 1, right) if _mostly([":" in row[at] for row in body if row[at]])]
    for at in middle[:1]:
        trio = {at - 1, at, at + 1}
        if trio <= {*unheaded, *found.get("versus", []), *found.get("result", [])} and trio & {
            *found.get("result", [])
        }:
            found["score"] = [at - 1, at + 1] if _holds_numbers(body, at + 1) else []
            found["result"] = [] if found["score"] else found["result"]
        elif len(found.get("points", [])) < 2 and trio <= {
            *unheaded,
            *found.get("versus", []),
            *found.get("points", []),
        }:
            found["points"] = [at - 1, at + 1] if _holds_numbers(body, at + 1) else found.get("points", [])
        is_open = at not in found.get("result", []) and not found.get("points")
        if found.get("points") == [at] or (is_open and _holds_totals(body, at)):
            found["points"] = [at, at]  # One cell holds both, as in 4:4.

    if len(scores := found.get("score", [])) == 2:
        are_results = all(is_result(f"{row[scores[0]]}:{row[scores[1]]}") for row in body if row[right])
        key = "result" if are_results or found.get("points") else "points"
        found[key] = found.get(key) or scores
    if len(results := found.get("result", [])) == 1 and results[0] + 1 in unheaded:
        found["result"] += [results[0] + 1] if _holds_numbers(body, results[0] + 1) else []
    if not found.get("result"):
        free = [at for at in (*found.get("versus", []), *unheaded) if left < at < right]
        free = [at for at in free if at not in found.get("points", [])]
        found["result"] = [at for at in free if _mostly([is_result(row[at]) for row in body if row[at]])][:1]


def _players(header: Header, block: dict[int, Heading], span: range, title: str) -> Layout:
    rounds = _rounds(header, block, span)
    in_rounds = {column for columns in rounds.values() for column in columns.values()}
    found = _by_field({at: heading for at, heading in block.items() if at not in in_rounds})
    if "name" not in found:
        raise Unclear("并排的几张表，表头不一致")
    stand_ins = [("number", "serial"), ("points", "score"), ("points", "result")]
    for key, stand_in in [*stand_ins, ("points", "total"), ("total_score", "total")]:
        if key not in found and stand_in in found:
            found[key] = found.pop(stand_in)

    kind: Kind = "entries"
    keys: tuple[str, ...] = _PERSON
    if rounds or found.keys() & {"rank", "points", "total_score"}:
        kind = "crosstable" if rounds and "number" in found else "standings"
        keys += ("rank", "points", "opponent_points", "total_score")
    elif not any(word in title for word in ("名单", "报名")) and len(header.unknown) + 1 >= len(block):
        raise Unclear("表头里除了姓名，认识的列太少")
    person = {key: found[key][-1 if key == "points" else 0] for key in keys if key in found}
    return Layout(kind, span, _shared(found), [person], rounds=rounds if kind == "crosstable" else {})


def _rounds(header: Header, block: dict[int, Heading], span: range) -> dict[int, Columns]:
    """Each round's columns in a crosstable: the opponent, and perhaps the points and the colour."""
    rounds: dict[int, Columns] = {}
    number = 0
    for column, heading in block.items():
        key = {"meeting": "opponent", "score": "points", "result": "points"}.get(heading.field, heading.field)
        if key not in ("opponent", "points", "colour"):
            continue
        if heading.round:
            number = heading.round
        elif key != "points" and (not number or key in rounds[number]):
            number += 1
        elif not number or column - 1 not in rounds[number].values():
            continue
        rounds.setdefault(number, {}).setdefault(key, column)
        after = column + 1
        if heading.field == "meeting" and after in span and after not in block | header.unknown:
            rounds[number]["points"] = after
    scored = [columns for columns in rounds.values() if "points" in columns]
    if len(rounds) > 1 and scored == [rounds[number]]:  # That column is the total.
        del rounds[number]["points"]
    return {number: columns for number, columns in rounds.items() if "opponent" in columns}


def _by_field(headings: dict[int, Heading]) -> Found:
    found: Found = {}
    for column, heading in headings.items():
        found.setdefault(heading.field, []).append(column)
    return found


def _shared(found: Found) -> Columns:
    return {key: found[key][0] for key in ("board", "group", "round") if key in found}


def _holds_numbers(body: Rows, column: int) -> bool:
    return _mostly([is_number(row[column]) for row in body if row[column]])


def _holds_totals(body: Rows, column: int) -> bool:
    """Players on equal points meet all the time, while draws are rare."""
    pairs = [cell for row in body if re.fullmatch(r"[\d.]+:[\d.]+", cell := row[column].replace(" ", ""))]
    return 4 * sum(not is_result(pair) or read_result(pair) == "draw" for pair in pairs) > len(pairs)


def _mostly(tests: list[bool]) -> bool:
    return 2 * sum(tests) > len(tests)
