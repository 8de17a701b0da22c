"""A tournament as an Excel workbook."""

import io
import re
from collections.abc import Iterator

from shoutan_tournament import sentences
from shoutan_tournament.views import GroupView, TournamentView

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_IN_A_SHEET_NAME = re.compile(r"[\\/*?:\[\]'\x00-\x1f\ufffe\uffff]")


def workbook(view: TournamentView) -> bytes:
    from openpyxl import Workbook  # Slow to import, and seldom needed.
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)

    def as_text(text: str) -> object:
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("", text))
        cell.data_type = "s"  # Or a name such as =1+1 would be a formula.
        return cell

    for group in view.groups:
        sheet = book.create_sheet(_NOT_IN_A_SHEET_NAME.sub("-", group.name)[:28])
        for row in _crosstable(group):
            sheet.append([as_text(value) if isinstance(value, str) else value for value in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _crosstable(group: GroupView) -> Iterator[list[object]]:
    standings = group.standings()
    rounds = range(1, standings.after_round + 1)
    yield [f"{group.tournament.info.name} {group.name} 总成绩表"]
    yield [
        "名次",
        "编号",
        "姓名",
        "单位",
        *(c for n in rounds for c in (f"第{n}轮", None)),
        "积分",
        "对手分",
        "总得分",
    ]
    yield [None] * 4 + ["对手", "积分"] * len(rounds)
    for row in standings.rows:
        cells: list[object] = [row.rank, row.number, row.name, row.team]
        totals = group.event.scorecards[row.number].totals
        games = {each.round: each for each in group.players[row.number].pairings}
        for number in rounds:
            if (game := games.get(number)) is None:
                cells += [None, None]
                continue
            rival = f"{'*' * (game.colour == 'black')}{game.opponent.number}" if game.opponent else "轮空"
            cells += [rival, None if totals[number].unknown else totals[number].points]
        yield [*cells, row.points, row.opponent_points, row.total_score]
    yield []
    yield [f"注：{sentences.ranking(group)}"]
