"""From a file's bytes to the tables in it, with no model and no server."""

from shoutan_common.errors import InvalidInput
from shoutan_extract.sheets.grids import load_grids
from shoutan_extract.sheets.pairings import read_pairings
from shoutan_extract.sheets.tables import Pairings


def read_file(content: bytes, filename: str) -> list[Pairings]:
    tables = [table for grid in load_grids(content, filename) if (table := read_pairings(grid))]
    if not tables:
        raise InvalidInput(f"“{filename}”里没有找到对阵表：需要一行表头，双方各有编号和姓名。")
    return tables
