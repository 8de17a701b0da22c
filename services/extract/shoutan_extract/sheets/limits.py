"""How large a file may be. The largest real group has 250 boards."""

from shoutan_common import workbooks
from shoutan_common.errors import TooLarge
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES

MEGABYTE = 1024 * 1024

BYTES = MAX_UPLOAD_BYTES
UNPACKED_BYTES = 60 * MEGABYTE
SHEETS = 200
ROWS = 60_000  # In all sheets together, as are the cells.
COLUMNS = workbooks.COLUMNS
CELLS = 1_000_000
PAGES = 100


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise TooLarge(f"最多 {limit} {unit}")


def check_bytes(amount: int, limit: int, remark: str = "") -> None:
    if amount > limit:
        raise TooLarge(f"最多 {limit // MEGABYTE} MB{remark}")


def check_size(rows: int, columns: int) -> None:
    check(rows, ROWS, "行")
    check(columns, COLUMNS, "列")
    check(rows * columns, CELLS, "个单元格")
