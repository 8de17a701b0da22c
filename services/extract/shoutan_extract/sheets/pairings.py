"""A row of a pairing sheet."""

from typing import Any

from shoutan_extract.sheets.layouts.layout import Columns, Layout
from shoutan_extract.sheets.lines import Line
from shoutan_extract.sheets.results import points_for_win, read_result
from shoutan_extract.sheets.tables import Game, Seat
from shoutan_extract.sheets.values import BLANKS, Unclear, is_bye, word
from shoutan_tournament.rules.games import Result


def read_game(line: Line, layout: Layout) -> Game | None:
    """None for a board at which nobody sits."""
    seats = [seat for side in (0, 1) if (seat := _seat(line, layout, side))]
    if not seats:
        return None
    cells = {"result": (line.index, layout.result[0])} if layout.result else {}
    board = None
    if (column := layout.shared.get("board")) is not None:
        board, cells["board"] = line.value("board", line.cells[column]), (line.index, column)
    if layout.black_is_left is False:
        seats.reverse()
    black, white = seats[0], seats[1] if len(seats) == 2 else None
    result = _result(line, layout, black, white) if white else _bye(line, layout, black)
    return Game(
        board=board,
        black=black,
        white=white,
        result=result,
        points_for_win=points_for_win(written_result(line, layout)),
        sheet=line.sheet,
        row=line.index + 1,
        cells=cells,
    )


def written_result(line: Line, layout: Layout) -> str:
    return ":".join([line.cells[column] for column in layout.result])


def _seat(line: Line, layout: Layout, side: int) -> Seat | None:
    columns = layout.people[side]
    if _is_empty(line, columns):
        return None
    points = columns.get("prior_points")
    if points is not None and points == layout.people[1 - side].get("prior_points"):
        person = line.person({key: column for key, column in columns.items() if column != points})
        person["prior_points"] = line.value("prior_points", line.cells[points].partition(":")[2 * side])
    else:
        person = line.person(columns)
    _check(person)
    person.setdefault("number", person["name"])
    return Seat(**person)


def _is_empty(line: Line, columns: Columns) -> bool:
    name = line.cells[columns["name"]]
    number = line.cells[columns["number"]] if "number" in columns else ""
    if is_bye(name):
        return True
    if number and not number.strip("0"):
        if name not in BLANKS:
            line.doubts.append(f"“{name[:20]}”的编号是 0，按轮空读取")
        return True
    if name not in BLANKS:
        return False
    team = line.cells[columns["team"]] if "team" in columns else ""
    return all(cell in BLANKS or is_bye(cell) for cell in (number, team))


def _check(person: dict[str, Any]) -> None:
    if not person["name"]:
        raise Unclear(f"{person['number']} 号没有姓名" if person.get("number") else "有一方没有姓名")
    if not person.get("number", True):
        raise Unclear(f"{person['name']}没有编号")


def _result(line: Line, layout: Layout, black: Seat, white: Seat) -> Result:
    written = written_result(line, layout)
    try:
        return read_result(written, layout.black_is_left is not False)
    except Unclear as cause:
        winner = written.replace(" ", "").removesuffix("胜")
        if black.name != white.name and winner in (black.name, white.name):
            return "black_win" if winner == black.name else "white_win"
        line.doubts.append(f"{cause}，这一局按未出结果处理")
        return "unknown"


def _bye(line: Line, layout: Layout, player: Seat) -> Result:
    written = written_result(line, layout)
    on_left = player.cells["name"][1] == layout.people[0]["name"]
    if "弃" in word(written) or (on_left and written in ("0:2", "0:1", "0-1")):
        line.doubts.append(f"{player.name}没有对手，按轮空读取，但成绩写的是“{written[:20]}”")
    return "bye"
