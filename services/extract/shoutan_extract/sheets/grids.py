"""Any kind of file becomes grids of text."""

import csv
import io
from dataclasses import dataclass

from python_calamine import CalamineError, CalamineWorkbook

from shoutan_common.errors import InvalidInput


@dataclass(frozen=True)
class Grid:
    name: str
    rows: list[list[str]]


def load_grids(content: bytes, filename: str) -> list[Grid]:
    try:
        if filename.lower().endswith(".csv"):
            return [Grid(filename, list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))))]
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names)
        return [Grid(each.name, [list(map(_text, row)) for row in each.to_python(False)]) for each in sheets]
    except (CalamineError, UnicodeDecodeError, csv.Error):
        raise InvalidInput(f"“{filename}”不是能读取的表格，请上传 Excel 文件或 UTF-8 编码的 CSV。") from None


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


class NoText(InvalidInput):
    """A picture or a scanned PDF, which needs OCR."""


def decode_text(content: bytes) -> str | None:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None
