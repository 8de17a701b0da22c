"""Reads a grid from top to bottom: titles, a header, the rows under it, and so on to the next header."""

from collections.abc import Sequence
from itertools import islice

from shoutan_extract.sheets.drafts import Draft
from shoutan_extract.sheets.formats import Grid, Rows
from shoutan_extract.sheets.headers import Header, find_headers
from shoutan_extract.sheets.layouts import read_layouts
from shoutan_extract.sheets.layouts.layout import Kind, Layout
from shoutan_extract.sheets.lines import Line, at_row
from shoutan_extract.sheets.rows import read_line
from shoutan_extract.sheets.spacing import spread
from shoutan_extract.sheets.tables import Table
from shoutan_extract.sheets.titles import Title, is_note, read_names, read_title
from shoutan_extract.sheets.values import Unclear, is_number, numeral, simplified, tidy

SAMPLE_ROWS = 40


def rectangle(grid: Grid) -> Rows:
    """The grid's rows, tidied and of one width, with lines of spaced text spread into cells."""
    rows = spread([list(map(tidy, row)) for row in grid.rows])
    width = max(map(len, rows), default=0)
    return [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]


def read_grid(
    grid: Grid, filename: str, headers: Sequence[Header] | None = None, colours_known: bool = True
) -> list[Table]:
    """Raises `Unclear` with the reason if there is no table. `headers` replaces those that code finds."""
    rows = rectangle(grid)
    if not (headers := list(find_headers(rows)) if headers is None else headers):
        raise Unclear("没有写着“姓名”或“黑方、白方”的表头" if any(map(any, rows)) else "是空的")
    reader = _Reader(grid.name, rows, read_names(grid.name, filename), colours_known)
    reader.read_preamble(headers[0].rows.start)
    for header, end in zip(headers, [*(each.rows.start for each in headers[1:]), len(rows)], strict=True):
        reader.read_section(header, range(header.rows.stop, end))
    return reader.finish()


class _Reader:
    def __init__(self, sheet: str, rows: Rows, named: Title, colours_known: bool) -> None:
        self.sheet, self.rows, self.named = sheet, rows, named
        self.title = Title()
        self.notes: Rows = []  # Those since the last row of data.
        self.colours_known = colours_known
        self.drafts: dict[tuple[Kind, Title], Draft] = {}
        self.faults: list[str] = []

    def read_preamble(self, end: int) -> None:
        for index, row in enumerate(self.rows[:end]):
            if sum(map(is_number, row)) > 1 and not is_note(row) and not any(read_title(row)):
                self.faults.append(f"第{index + 1}行在表头上方，没有读入")
            self._note(row)

    def read_section(self, header: Header, body: range) -> None:
        names = [column for column, heading in header.headings.items() if heading.field in ("name", "side")]
        data = (self.rows[index] for index in body if not is_note(self.rows[index], names))
        try:
            if not (sample := list(islice(data, SAMPLE_ROWS))):
                raise Unclear("表头下面没有内容")
            layouts = read_layouts(header, sample, simplified(f"{self.notes} {self.sheet}"))
        except Unclear as cause:
            self.faults.append(f"第{header.rows.stop}行：{cause}")
            layouts = []
        titles = self._titles(layouts)
        for index in body:
            if not any(row := self.rows[index]):
                continue
            if is_note(row, names):
                self._note(row)
                titles = self._titles(layouts)
                continue
            self.notes = []
            for block, layout in enumerate(layouts):
                titles[block] = _title_in_row(row, layout).otherwise(titles[block])
                draft = self._draft(layout, titles[block], header)
                draft.side_by_side |= block > 0
                read_line(Line(self.sheet, index, row), layout, draft)

    def finish(self) -> list[Table]:
        for draft in self.drafts.values():
            draft.colours_known &= self.colours_known
        # Where most rows fail, the columns do not mean what they seem to.
        good = [draft for draft in self.drafts.values() if len(draft.items) >= max(len(draft.unread_rows), 1)]
        bad = [draft for draft in self.drafts.values() if len(draft.items) < len(draft.unread_rows)]
        self.faults += [f"多数行读不懂，例如{draft.warnings[-1].rstrip('。')}" for draft in bad]
        if not good:
            raise Unclear(self.faults[-1] if self.faults else "表头下面没有内容")
        good[0].warnings += [f"“{self.sheet}”{fault}。" for fault in self.faults]
        return [draft.finish() for draft in good]

    def _note(self, row: list[str]) -> None:
        if any(row):
            self.notes = [*self.notes[-9:], row]
            self.title = read_title(row).otherwise(self.title)
            self.colours_known &= not any("猜先" in cell for cell in row)

    def _titles(self, layouts: list[Layout]) -> list[Title]:
        """Blocks that stand side by side may each have a title of their own."""
        titles = [self.title.otherwise(self.named)] * len(layouts)
        for row in self.notes if len(layouts) > 1 else []:
            own = [read_title(row[layout.span.start : layout.span.stop]) for layout in layouts]
            titles = [each.otherwise(title) for each, title in zip(own, titles, strict=True)]
        return titles

    def _draft(self, layout: Layout, title: Title, header: Header) -> Draft:
        if not (draft := self.drafts.get((layout.kind, title))):
            draft = Draft(layout.kind, title, self.sheet, colours_known=layout.black_is_left is not None)
            self.drafts[layout.kind, title] = draft
            if layout.kind == "pairings" and header.unknown:
                unknown = "、".join(dict.fromkeys(text[:20] for text in header.unknown.values()))
                draft.warnings.append(at_row(self.sheet, header.rows.stop, f"没有读取“{unknown}”列"))
            if len(self.drafts) == 1 and self.named.round not in (None, title.round):
                draft.warnings.append(
                    f"“{self.sheet}”表内写的是第{title.round}轮，名称里却是第{self.named.round}轮，以表内为准。"
                )
        return draft


def _title_in_row(row: list[str], layout: Layout) -> Title:
    """A column of groups or rounds. Its cells may be merged downwards, so a blank repeats the one above."""
    group = row[layout.shared["group"]] if "group" in layout.shared else ""
    written = row[layout.shared["round"]] if "round" in layout.shared else ""
    number = numeral(simplified(written).strip("第轮 ")) if written else None
    return Title(simplified(group).replace(" ", "")[:30] or None, number if number and number < 100 else None)
