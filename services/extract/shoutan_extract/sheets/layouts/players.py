"""The columns of a table with one player a row: an entry list, standings or a crosstable."""

from shoutan_extract.sheets.headers import Header
from shoutan_extract.sheets.headings import Heading
from shoutan_extract.sheets.layouts.layout import (
    PERSON,
    Columns,
    Kind,
    Layout,
    by_field,
    names_a_list,
    shared_columns,
)
from shoutan_extract.sheets.values import Unclear


def layout_of_players(header: Header, block: dict[int, Heading], span: range, title: str) -> Layout:
    rounds = _rounds(header, block, span)
    in_rounds = {column for columns in rounds.values() for column in columns.values()}
    found = by_field({at: heading for at, heading in block.items() if at not in in_rounds})
    if "name" not in found:
        raise Unclear("并排的几张表，表头不一致")
    stand_ins = [("number", "serial"), ("points", "score"), ("points", "result")]
    for key, stand_in in [*stand_ins, ("points", "total"), ("total_score", "total")]:
        if key not in found and stand_in in found:
            found[key] = found.pop(stand_in)

    kind: Kind = "entries"
    keys: tuple[str, ...] = PERSON
    if rounds or found.keys() & {"rank", "points", "total_score"}:
        kind = "crosstable" if rounds and "number" in found else "standings"
        keys += ("rank", "points", "opponent_points", "total_score")
    elif not names_a_list(title) and len(header.unknown) + 1 >= len(block):
        raise Unclear("表头里除了姓名，认识的列太少")
    person = {key: found[key][-1 if key == "points" else 0] for key in keys if key in found}
    return Layout(kind, span, shared_columns(found), [person], rounds=rounds if kind == "crosstable" else {})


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
