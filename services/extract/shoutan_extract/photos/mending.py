"""Uses what no general OCR knows, the roster and the habits of a sheet, to mend cells or to doubt them."""

from collections.abc import Sequence

from shoutan_common.messages.ocr import Cell
from shoutan_extract.photos.boards import check_boards
from shoutan_extract.photos.findings import LEGIBLE, UNCLEAR, Findings
from shoutan_extract.photos.roster import Roster
from shoutan_extract.photos.seats import check_seats
from shoutan_extract.photos.titles import check_title
from shoutan_extract.sheets.tables import Game, Pairings, Table
from shoutan_extract.sheets.titles import read_title
from shoutan_extract.sheets.values import is_bye

LONGEST_HEADING = 8


def check(tables: Sequence[Table], rosters: Sequence[Sequence[Roster]], findings: Findings) -> None:
    """Each table comes with the rosters of all the event's groups, as they stood before its round."""
    read_rows: set[int] = set()
    for table, groups in zip(tables, rosters, strict=True):
        roster = check_title(table, groups, findings)
        if isinstance(table, Pairings):
            check_seats(table, roster, findings)
            _check_header(table, findings)
            check_boards(table.games, findings)
            _check_results(table.games, findings)
            _check_byes(table, roster, findings)
            read_rows |= {game.row - 1 for game in table.games}
        else:
            rows = {person.row - 1 for person in table.rows}
            _doubt_unclear_cells(rows, findings)
            read_rows |= rows

    unread = {row - 1 for table in tables for row in table.unread_rows}
    for row, cells in enumerate(findings.reading.rows):
        if row in unread or (row not in read_rows and is_data(cells)):
            worst = min(range(len(cells)), key=lambda column: cells[column].confidence)
            findings.doubt((row, worst), "这一行没有读入")


def is_data(row: list[Cell]) -> bool:
    return sum(cell.text.isdigit() for cell in row) > 1


def is_heading(row: list[Cell]) -> bool:
    words = [cell.text for cell in row if cell.text]
    return len(words) > 1 and not is_data(row) and not any(read_title(words))


def _doubt_unclear_cells(rows: set[int], findings: Findings) -> None:
    for row in rows:
        for column, cell in enumerate(findings.reading.rows[row]):
            if cell.doubtful:
                findings.doubt((row, column), UNCLEAR)


def _check_header(table: Pairings, findings: Findings) -> None:
    """A garbled heading loses a column, or swaps the colours, in every row at once."""
    first = min(game.row for game in table.games) - 1
    for row in range(max(first - 2, 0), first):
        cells = findings.reading.rows[row]
        if is_heading(cells):
            for column, cell in enumerate(cells):
                if _is_unclear_heading(cell):
                    findings.doubt((row, column), "表头看不清")
    game = next((game for game in table.games if game.white), table.games[0])
    if game.white:
        left, right = game.black.cells, game.white.cells
        for field in left.keys() ^ right.keys():
            _, column = (left | right)[field]
            findings.doubt((max(first - 1, 0), column), "只有一方读到了这一列")


def _is_unclear_heading(cell: Cell) -> bool:
    run_together = len(cell.text) > LONGEST_HEADING
    if {"黑", "白"} & set(cell.text) and (run_together or cell.model_only):
        return True
    return bool(cell.text) and cell.confidence < LEGIBLE


def _check_results(games: list[Game], findings: Findings) -> None:
    has_results = any(game.white and game.result != "unknown" for game in games)
    for game in games:
        place = game.cells.get("result")
        unread = findings.cell(place).text if game.result == "unknown" else None
        is_speck = unread is not None and len(unread) <= 1
        is_garbled = has_results and any(map(str.isdigit, unread or ""))  # Such as the 0 of a smudged 0:2.
        if game.white and place and (is_garbled or (findings.is_doubtful(place) and not is_speck)):
            findings.doubt(place, "成绩看不清")


def _check_byes(table: Pairings, roster: Roster, findings: Findings) -> None:
    """A covered opponent looks like a bye, so one is believed if it is named or nobody is left to be met."""
    lone = [game for game in table.games if game.white is None]
    all_seated = len(lone) == 1 and len(table.seats) == len(roster.players)
    for game in lone:
        if not all_seated and not any(is_bye(cell.text) for cell in findings.reading.rows[game.row - 1]):
            findings.doubt(game.black.cells["name"], "没有读到对手，请核对是否轮空")
