"""Any kind of file becomes grids of text. Its content says which kind it is, since its name often lies."""

import re
from collections.abc import Iterable
from dataclasses import replace

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.pictures import is_picture
from shoutan_common.text import decode_text
from shoutan_extract.sheets import limits
from shoutan_extract.sheets.formats import Grid, Unreadable
from shoutan_extract.sheets.formats.text import read_text
from shoutan_extract.sheets.formats.workbook import read_excel, read_zipped
from shoutan_extract.sheets.values import tidy

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")


class NoText(InvalidInput):
    """A picture or a scanned PDF, which needs OCR."""


def load_grids(content: bytes, filename: str) -> list[Grid]:
    grids: list[Grid] = []
    rows = cells = 0
    try:
        limits.check_bytes(len(content), limits.BYTES)
        for grid in _open(content, filename):
            width = max(map(_used_width, grid.rows), default=0)
            rows, cells = rows + len(grid.rows), cells + len(grid.rows) * width
            limits.check(len(grids) + 1, limits.SHEETS, "个工作表")
            limits.check(rows, limits.ROWS, "行")
            limits.check(width, limits.COLUMNS, "列")
            limits.check(cells, limits.CELLS, "个单元格")
            grids.append(replace(grid, rows=[list(map(tidy, row[:width])) for row in grid.rows]))
    except Unreadable as cause:
        raise InvalidInput(f"“{filename}”不是能读取的表格：{cause}。") from None
    except TooLarge as limit:
        raise TooLarge(f"“{filename}”太大了，{limit}。请删去多余的内容，或者分成几个文件。") from None
    return grids


def _open(content: bytes, filename: str) -> Iterable[Grid]:
    if not content.strip():
        raise Unreadable("文件是空的")
    if content.startswith(b"PK\x03\x04"):
        return read_zipped(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return read_excel(content)
    if is_picture(content):
        raise NoText(f"“{filename}”是图片，需要先识别文字。")
    if b"%PDF-" in content[:1024]:
        from shoutan_extract.sheets.formats.pdf import read_pdf

        if (rows := read_pdf(content)) is None:
            raise NoText(f"“{filename}”是扫描件，需要先识别文字。")
        return [Grid(filename, rows)]
    text = decode_text(content)
    if text is None or _CONTROL.search(text):
        raise Unreadable(
            "请上传 Excel、CSV、PDF、JPEG、PNG、WebP、HEIC，或者 UTF-8、GB18030、UTF-16 编码的文本"
        )
    return _open_text(text, filename)


def _open_text(text: str, filename: str) -> Iterable[Grid]:
    if not re.search(r"(?i)<(\w+:)?(table|html|workbook)\b", text):
        return [Grid(filename, read_text(text))]
    from shoutan_extract.sheets.formats import markup

    if re.search(r"<(\w+:)?Workbook\s[^<>]*office:spreadsheet", text):
        return markup.read_spreadsheet_ml(text)
    return [Grid(filename, markup.read_html(text))]


def _used_width(row: list[str]) -> int:
    width = len(row)
    while width and not row[width - 1]:
        width -= 1
    return width
