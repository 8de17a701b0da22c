"""Checks the board numbers, which count up by one."""

from collections import Counter

from shoutan_extract.photos.findings import LEGIBLE, UNCLEAR, Findings
from shoutan_extract.sheets.tables import Game


def check_boards(games: list[Game], findings: Findings) -> None:
    """A misread board is mended from its neighbours, and a lost row shows as a gap."""
    games = [game for game in games if _has_a_board(game, findings)]
    written = {game.cells["board"]: game.board for game in games}
    boards = dict(written)
    for row, column in written:
        above, below = boards.get((row - 1, column)), written.get((row + 1, column))
        if above is not None and (row + 1, column) in written:
            expected = above + 1 if below == above + 2 else None
        else:
            expected = _continued(written, row, column)
        if expected and expected != written[row, column] and findings.is_doubtful((row, column)):
            boards[row, column] = expected
            findings.mend((row, column), str(expected), "前后的台号")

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


def _continued(boards: dict[tuple[int, int], int | None], row: int, column: int) -> int | None:
    """The first or the last board of a column, from the two beside it."""
    for step in (1, -1):
        near, far = boards.get((row + step, column)), boards.get((row + 2 * step, column))
        if near and far and far - near == step and (row - step, column) not in boards:
            return near - step
    return None
