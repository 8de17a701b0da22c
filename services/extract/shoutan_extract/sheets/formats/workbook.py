"""xlsx, xls and ods."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from datetime import time, timedelta

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from shoutan_common.workbooks import far_cells, means_damage
from shoutan_extract.sheets import limits
from shoutan_extract.sheets.formats import Grid, Unreadable

DAMAGED = "文件已损坏，或者不是 Excel 文件"


def read_zipped(content: bytes) -> Iterator[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check_bytes(unpacked, limits.UNPACKED_BYTES, "（解压后）")
            if "content.xml" in archive.namelist():
                from shoutan_extract.sheets.formats.markup import read_open_document

                return read_open_document(archive.read("content.xml"))
            for rows, columns in far_cells(archive):
                limits.check_size(rows, columns)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise Unreadable(DAMAGED) from None
    return read_excel(content)


def read_excel(content: bytes) -> Iterator[Grid]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.end:
                limits.check_size(sheet.end[0] + 1, sheet.end[1] + 1)
            cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = [[cell if isinstance(cell, str) else _text(cell) for cell in row] for row in cells]
            yield Grid(about.name, rows, hidden=about.visible != SheetVisibleEnum.Visible)
    except PasswordError:
        raise Unreadable("文件设有密码，请去掉密码后再上传") from None
    except BaseException as error:
        if means_damage(error):
            raise Unreadable(DAMAGED) from None
        raise


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, time):  # Excel takes a typed 2:0 for two o'clock.
        return f"{cell.hour}:{cell.minute}"
    if isinstance(cell, timedelta):
        return "{}:{}".format(*divmod(round(cell.total_seconds() / 60), 60))
    return cell.value if isinstance(cell, CellError) else str(cell)
