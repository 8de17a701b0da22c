"""HTML, SpreadsheetML and OpenDocument, where a cell's place follows from spans and repeats."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from lxml import etree

from shoutan_extract.sheets import limits
from shoutan_extract.sheets.formats import Grid, Rows, Unreadable

_EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_BLOCKS = ("p", "div", "br", "li", "caption", "h1", "h2", "h3", "h4", "h5", "h6")


class _Canvas:
    """Rows that grow to hold whatever is put in them, within the limits."""

    def __init__(self) -> None:
        self.rows: Rows = []
        self._width = 0

    def put(self, row: int, column: int, text: str) -> None:
        if not text.strip():
            return
        self._width = max(self._width, column + 1)
        limits.check_size(row + 1, self._width)
        self.rows += [[] for _ in range(row + 1 - len(self.rows))]
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = text


def read_html(text: str) -> Rows:
    """The page's tables, one under another, with the lines between them as rows of one cell."""
    page: Any = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    if page is None:
        return []
    etree.strip_elements(page, "head", "script", "style", with_tail=False)
    for block in page.iter(*_BLOCKS):
        block.tail = "\n" + (block.tail or "")
    canvas = _Canvas()
    _draw(page, canvas)
    return canvas.rows


def _draw(element: Any, canvas: _Canvas) -> None:
    if element.tag == "table" and element.find(".//table") is None:
        canvas.rows += [[_text(caption)] for caption in element.iter("caption")]
        _draw_table(element, canvas)
    elif element.find(".//table") is None:
        canvas.rows += _lines(_text(element))
    else:
        canvas.rows += _lines(element.text)
        for child in element:
            _draw(child, canvas)
            canvas.rows += _lines(child.tail)


def _draw_table(table: Any, canvas: _Canvas) -> None:
    covered_until: dict[int, int] = {}
    for row, line in enumerate(table.iter("tr"), start=len(canvas.rows)):
        column = 0
        for cell in line.iter("td", "th"):
            while covered_until.get(column, 0) > row:
                column += 1
            canvas.put(row, column, _text(cell))
            end = column + _count(cell, "colspan", 1)
            spanned = range(column, min(end, limits.COLUMNS))
            covered_until |= dict.fromkeys(spanned, row + _count(cell, "rowspan", 1))
            column = end


def read_spreadsheet_ml(text: str) -> Iterator[Grid]:
    for sheet in _parse(text.strip().encode()).iter(f"{_EXCEL}Worksheet"):
        canvas, row = _Canvas(), 0
        for line in sheet.iter(f"{_EXCEL}Row"):
            row, column = _count(line, f"{_EXCEL}Index", row + 1), 0
            for cell in line.iter(f"{_EXCEL}Cell"):
                column = _count(cell, f"{_EXCEL}Index", column + 1)
                canvas.put(row - 1, column - 1, "".join(map(_text, cell.findall(f"{_EXCEL}Data"))))
                column += _count(cell, f"{_EXCEL}MergeAcross", 0)
            row += _count(line, f"{_EXCEL}Span", 0)
        yield Grid(sheet.get(f"{_EXCEL}Name", ""), canvas.rows)


def read_open_document(xml: bytes) -> Iterator[Grid]:
    for sheet in _parse(xml).iter(f"{_TABLE}table"):
        canvas, row = _Canvas(), 0
        for line in sheet.iter(f"{_TABLE}table-row"):
            rows, column = _count(line, f"{_TABLE}number-rows-repeated", 1), 0
            for cell in line:
                columns = _count(cell, f"{_TABLE}number-columns-repeated", 1)
                if text := " ".join(map(_text, cell.findall("{*}p"))).strip():
                    limits.check_size(row + rows, column + columns)
                    for down, across in product(range(rows), range(columns)):
                        canvas.put(row + down, column + across, text)
                column += columns
            row += rows
        yield Grid(sheet.get(f"{_TABLE}name", ""), canvas.rows)


def _parse(xml: bytes) -> Any:
    try:
        return etree.fromstring(xml, etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"文件不完整或已损坏（XML 第{error.lineno}行）") from None


def _count(element: Any, attribute: str, default: int) -> int:
    written = element.get(attribute, "").strip()
    return (int(written[:9]) if written.isdecimal() else 0) or default


def _text(element: Any) -> str:
    return "".join(element.itertext())


def _lines(text: str | None) -> Rows:
    return [[line] for line in (text or "").splitlines() if line.strip()]
