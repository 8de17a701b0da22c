"""Checks the board numbers, which count up by one."""

from collections import Counter

from shoutan_extract.photos.findings import LEGIBLE, UNCLEAR, Findings, Place
from shoutan_extract.sheets.tables import Game

REACH = 3  # Rows. The next one may be misread too.


def check_boards(games: list[Game], findings: Findings) -> None:
    """A misread board is mended from its neighbours, and a lost row shows as a gap."""
    games = [game for game in games if _has_a_board(game, findings)]
    written = {game.cells["board"]: game.board for game in games}
    boards = dict(written)
    for place, board in written.items():
        expected = _counted(written, *place)
        if expected and expected != board and (board is None or findings.is_doubtful(place)):
            boards[place] = expected
            findings.mend(place, str(expected), "前后的台号")

    counts = Counter(boards[game.cells["board"]] for game in games)
    lowest = min((board for board in counts if board is not None), default=0)
    for place, board in boards.items():
        if board is None:
            findings.doubt(place, "没有读出台号")
        elif counts[board] > 1:
            findings.doubt(place, f"第 {board} 台出现了不止一次")
        elif board > lowest and board - 1 not in counts:
            findings.doubt(place, f"没有读到第 {board - 1} 台，可能漏了一行")
        elif len(boards) < 3 and findings.cell(place).confidence < LEGIBLE:
            findings.doubt(place, UNCLEAR)


def _has_a_board(game: Game, findings: Findings) -> bool:
    """A bye need not have one."""
    if (place := game.cells.get("board")) is None:
        return False
    return bool(game.white) or game.board is not None or any(map(str.isdigit, findings.cell(place).text))


def _counted(boards: dict[Place, int | None], row: int, column: int) -> int | None:
    """The one board that the rows on both sides count to. At a column's end, two rows on one side will do."""
    above, below = (
        [board - step for step in steps if (board := boards.get((row + step, column)))]
        for steps in (range(-REACH, 0), range(1, REACH + 1))
    )
    if (row - 1, column) in boards and (row + 1, column) in boards:
        agreed = set(above) & set(below)
    else:
        side = above if (row - 1, column) in boards else below
        agreed = {board for board in side if side.count(board) > 1}
    return agreed.pop() if len(agreed) == 1 and min(agreed) > 0 else None
