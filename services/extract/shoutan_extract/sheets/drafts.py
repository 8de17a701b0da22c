"""A table while its rows are gathered, perhaps from several pages and blocks."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from shoutan_extract.sheets.layouts.layout import Kind
from shoutan_extract.sheets.lines import at_row
from shoutan_extract.sheets.players import complete_crosstable
from shoutan_extract.sheets.tables import Crosstable, EntryList, Pairings, Standings, Table, number_key
from shoutan_extract.sheets.titles import Title

MAX_WARNINGS = 50


@dataclass
class Draft:
    kind: Kind
    title: Title
    sheet: str
    colours_known: bool = False
    side_by_side: bool = False
    items: list[Any] = field(default_factory=list)  # Games or players, as the kind says.
    warnings: list[str] = field(default_factory=list)
    unread_rows: list[int] = field(default_factory=list)

    def warn(self, row: int, message: str) -> None:
        self.warnings.append(at_row(self.sheet, row, message))

    def leave_out(self, row: int, cause: str) -> None:
        self.unread_rows.append(row)
        self.warn(row, f"{cause}，这一行没有读入")

    def finish(self) -> Table:
        table = self._pairings() if self.kind == "pairings" else self._players()
        warnings = list(dict.fromkeys(self.warnings))
        if len(warnings) > MAX_WARNINGS:
            warnings[MAX_WARNINGS:] = [f"“{self.sheet}”另有 {len(warnings) - MAX_WARNINGS} 处疑问。"]
        table.sheet, table.warnings, table.unread_rows = self.sheet, warnings, self.unread_rows
        return table

    def _pairings(self) -> Pairings:
        games = self.items
        if self.side_by_side:
            games.sort(key=lambda game: (game.board is None, game.board))
        seats = [(seat, game.row) for game in games for seat in (game.black, game.white) if seat]
        numbered = any(seat.number != seat.name for seat, _ in seats)
        numbers = ((number_key(seat.number), row) for seat, row in seats)
        self._warn_of_repeats("编号" if numbered else "姓名", numbers)
        self._warn_of_repeats("台号", ((game.board, game.row) for game in games if game.board))
        if not numbered:
            self.warnings.append(f"“{self.sheet}”没有编号，只能按姓名认人。")
        return Pairings(
            **self.title._asdict(), colours_known=self.colours_known, games=games, numbered=numbered
        )

    def _players(self) -> Table:
        rows, (group, round_number) = self.items, self.title
        self._warn_of_repeats("编号", ((number_key(row.number), row.row) for row in rows if row.number))
        if self.kind == "entries":
            return EntryList(group=group, rows=rows)
        if self.kind == "standings":
            return Standings(group=group, round=round_number, rows=rows)
        complete_crosstable(rows)
        last = max((meeting.round for row in rows for meeting in row.rounds), default=None)
        return Crosstable(group=group, round=last, rows=rows)

    def _warn_of_repeats(self, what: str, values: Iterable[tuple[Hashable, int]]) -> None:
        first_rows: dict[Hashable, int] = {}
        for value, row in values:
            if value in first_rows:
                self.warn(row, f"{what} {value} 出现了不止一次（另见第{first_rows[value]}行）")
            first_rows.setdefault(value, row)
