"""A row of an entry list, of standings or of a crosstable."""

import re
from itertools import pairwise

from shoutan_extract.sheets.headings import Colour, read_heading
from shoutan_extract.sheets.layouts.layout import Columns, Layout
from shoutan_extract.sheets.lines import Line
from shoutan_extract.sheets.tables import CrosstableRow, Entrant, Meeting, Standing, number_key
from shoutan_extract.sheets.values import Unclear, is_bye, read_number, word

_GAINS = {"胜": "2", "和": "1", "负": "0"}
_UNPAIRED = ("", "/", "弃权", "退赛", "退出", "缺席", "请假")


def read_player(line: Line, layout: Layout) -> Entrant | None:
    """None for a numbered line that was never filled in."""
    [columns] = layout.people
    person = line.person(columns)
    person.update(sheet=line.sheet, row=line.index + 1)
    if not person["name"]:
        if sum(bool(line.cells[column]) for column in layout.span) > 1:
            raise Unclear("没有姓名")
        return None
    if is_bye(person["name"]):
        return None
    if layout.kind != "crosstable":
        return Standing(**person) if layout.kind == "standings" else Entrant(**person)
    if not person["number"]:
        raise Unclear(f"{person['name']}没有编号")
    meetings = (_meeting(line, number, columns) for number, columns in layout.rounds.items())
    row = CrosstableRow(**person, rounds=[meeting for meeting in meetings if meeting])
    if any(word(line.cells[at])[-1:] in _GAINS for each in layout.rounds.values() for at in each.values()):
        _accumulate(row)
    return row


def _meeting(line: Line, number: int, columns: Columns) -> Meeting | None:
    cells = {key: line.cells[column] for key, column in columns.items()}
    written = cells["opponent"].replace("* ", "*")
    if "points" not in cells and (both := re.fullmatch(r"(\S+)[ /]([\d.胜和负]+)", written)):
        written, cells["points"] = both.groups()
    if word(written) in _UNPAIRED:
        return None
    points = line.value("points", _GAINS.get(word(cells.get("points", ""))) or cells.get("points", ""))
    if is_bye(written) or not word(written).strip("*0-"):
        return Meeting(round=number, opponent=None, colour=None, points=points)
    try:
        opponent = read_number(written.strip("*"))
    except Unclear:
        line.doubts.append(f"读不懂第{number}轮的对手“{written[:20]}”，这一轮留空")
        return None
    side = read_heading(cells.get("colour", ""))
    colour: Colour | None = "black" if "*" in written else side.colour if side else None
    return Meeting(round=number, opponent=opponent, colour=colour, points=points)


def complete_crosstable(rows: list[CrosstableRow]) -> None:
    """Fill in what only the whole crosstable shows."""
    numbers = {number_key(row.number): row.number for row in rows}
    meetings = [meeting for row in rows for meeting in row.rounds if meeting.opponent]
    starred = any(meeting.colour == "black" for meeting in meetings)
    for meeting in meetings:
        meeting.opponent = numbers.get(number_key(meeting.opponent or ""), meeting.opponent)
        meeting.colour = meeting.colour or ("white" if starred else None)

    # Running totals never fall, so where many do, the table gives each round's gain.
    scores = [[meeting.points for meeting in row.rounds if meeting.points is not None] for row in rows]
    if 4 * sum(any(later < earlier for earlier, later in pairwise(each)) for each in scores) > len(rows):
        for row in rows:
            _accumulate(row)


def _accumulate(row: CrosstableRow) -> None:
    total: float | None = 0
    for meeting in row.rounds:
        total = None if total is None or meeting.points is None else total + meeting.points
        meeting.points = total
