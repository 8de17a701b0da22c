"""From a file's bytes to the tables in it, with no model and no server."""

from collections.abc import Sequence

from shoutan_common.errors import InvalidInput
from shoutan_extract.sheets.grids import Grid, NoText, decode_text, load_grids
from shoutan_extract.sheets.pairings import read_pairings
from shoutan_extract.sheets.tables import Table

__all__ = ["Grid", "NoTable", "NoText", "decode_text", "load_grids", "read_file", "read_grids"]


class NoTable(InvalidInput):
    """The file can be opened, but holds no table that is understood."""


def read_file(content: bytes, filename: str) -> list[Table]:
    return read_grids(load_grids(content, filename), filename)


def read_grids(grids: Sequence[Grid], filename: str) -> list[Table]:
    tables: list[Table] = [table for grid in grids if (table := read_pairings(grid))]
    if not tables:
        raise NoTable(f"“{filename}”里没有找到对阵表：需要一行表头，双方各有编号和姓名。")
    return tables
