"""Each row of data ends up in a table, or in a warning that says why not."""

from shoutan_extract.sheets.drafts import Draft
from shoutan_extract.sheets.layouts.layout import Layout
from shoutan_extract.sheets.lines import Line
from shoutan_extract.sheets.pairings import read_game, written_result
from shoutan_extract.sheets.players import read_player
from shoutan_extract.sheets.results import is_result, names_a_colour
from shoutan_extract.sheets.values import Unclear, is_bye, is_number


def read_line(line: Line, layout: Layout, draft: Draft) -> None:
    row = line.index + 1
    filled = {column for column in layout.span if line.cells[column]}
    if not filled or _continues(line, layout, draft, filled):
        return
    try:
        item = read_game(line, layout) if layout.kind == "pairings" else read_player(line, layout)
        if item is None and not all(_says_nothing(line.cells[column]) for column in filled):
            raise Unclear(f"读不懂“{' '.join(filter(None, line.cells))[:30]}”")
    except Unclear as cause:
        draft.leave_out(row, str(cause))
        return
    if item:
        draft.items.append(item)
        for doubt in line.doubts:
            draft.warn(row, doubt)
        if not layout.black_is_left:
            _warn_of_sides(written_result(line, layout), layout, draft)


def _says_nothing(cell: str) -> bool:
    return is_number(cell) or is_result(cell) or is_bye(cell)


def _warn_of_sides(result: str, layout: Layout, draft: Draft) -> None:
    if layout.black_is_left is None and names_a_colour(result):
        draft.warnings.append(f"“{draft.sheet}”的表头没有写黑白，成绩里的“黑”按左方读取。")
    if layout.black_is_left is False and len(layout.result) == 1 and {"1", "2"} & {*result}:
        draft.warnings.append(f"“{draft.sheet}”的白方在左，比分按“白:黑”读取。")


def _continues(line: Line, layout: Layout, draft: Draft, filled: set[int]) -> bool:
    """Join to the row above a row that holds only the rest of a team's name, or each round's points."""
    teams = {columns.get("team") for columns in layout.people}
    opponents = {columns["opponent"] for columns in layout.rounds.values()}
    if not (filled <= teams or filled <= opponents):
        return False
    above = [item for item in draft.items[-20:] if item.row == line.index]
    if layout.kind == "pairings":
        above = [seat for game in above for seat in (game.black, game.white) if seat]
    people = [person for person in above if person.cells["name"][1] in layout.span]
    for person in people:
        if filled <= opponents:
            for meeting in person.rounds:
                meeting.points = line.value("points", line.cells[layout.rounds[meeting.round]["opponent"]])
        elif "team" in person.cells:
            person.team = (person.team or "") + line.cells[person.cells["team"][1]] or None
    return bool(people)
