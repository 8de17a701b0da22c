"""Finds the pairing table in a grid by what its headings mean."""

import re
from collections import Counter
from itertools import zip_longest

from shoutan_common.errors import InvalidInput
from shoutan_extract.sheets.grids import Grid
from shoutan_extract.sheets.tables import Game, Pairings, Seat
from shoutan_tournament.rules.games import Result

HEADINGS = {
    "board": ("台号", "台次", "桌号"),
    "number": ("编号", "序号", "号码"),
    "name": ("姓名",),
    "team": ("团队", "单位", "代表队"),
    "prior_points": ("上轮积分", "积分"),
    "result": ("成绩", "结果"),
}
RESULTS: dict[str, Result] = {"": "unknown", "2:0": "black_win", "0:2": "white_win", "1:1": "draw"}

Columns = dict[str, list[int]]


def read_pairings(grid: Grid) -> Pairings | None:
    rows = [["".join(cell.split()) for cell in row] for row in grid.rows]
    header = next((i for i, row in enumerate(rows) if row.count("姓名") == 2), None)
    if header is None:
        return None
    above = rows[header - 1] if header else []
    headings = [lower or upper for lower, upper in zip_longest(rows[header], above, fillvalue="")]
    columns = {
        key: [i for i, text in enumerate(headings) if text in words] for key, words in HEADINGS.items()
    }
    if len(columns["number"]) != 2:
        return None

    games = []
    for line, row in enumerate(rows[header + 1 :], start=header + 2):
        try:
            if game := _game(row, columns):
                games.append(game)
        except ValueError as error:
            raise InvalidInput(f"“{grid.name}”第{line}行读不懂：{error}") from None

    title = " ".join([*(cell for row in grid.rows[:header] for cell in row), grid.name])
    group, round_number = re.search(r"[^\s赛]+组", title), re.search(r"第(\d\d?)轮", title)
    table = Pairings(
        group=group[0] if group else None,
        round=int(round_number[1]) if round_number else None,
        colours_known="黑方" in above and "白方" in above[above.index("黑方") :],
        games=games,
    )
    if twice := [number for number, count in Counter(s.number for s in table.seats).items() if count > 1]:
        raise InvalidInput(f"“{grid.name}”里编号 {'、'.join(twice)} 出现了不止一次。")
    return table if games else None


def _game(row: list[str], columns: Columns) -> Game | None:
    def cell(key: str, side: int = 0) -> str:
        found = columns[key][side : side + 1]
        return row[found[0]] if found and found[0] < len(row) else ""

    def seat(side: int) -> Seat | None:
        number, name, points = cell("number", side), cell("name", side), cell("prior_points", side)
        if name in ("", "轮空", "姓名") or "：" in name:  # Signatures stand below the table.
            return None
        if not number:
            raise ValueError(f"{name}没有编号。")
        return Seat(number=number, name=name, team=cell("team", side) or None, prior_points=_number(points))

    seats = [found for side in (0, 1) if (found := seat(side))]
    if not seats:
        return None
    board = None if (written := _number(cell("board"))) is None else int(written)
    if len(seats) == 1:
        return Game(board=board, black=seats[0], white=None, result="bye")
    if cell("result") not in RESULTS:
        raise ValueError(f"不认识成绩“{cell('result')}”。")
    return Game(board=board, black=seats[0], white=seats[1], result=RESULTS[cell("result")])


def _number(text: str) -> float | None:
    if text and not re.fullmatch(r"\d{1,5}(\.\d+)?", text):
        raise ValueError(f"“{text}”不是数字。")
    return float(text) if text else None
