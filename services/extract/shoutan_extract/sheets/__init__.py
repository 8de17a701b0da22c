"""From a file's bytes to the tables in it, with no model and no server."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from shoutan_common.errors import InvalidInput
from shoutan_extract.sheets.formats import Grid
from shoutan_extract.sheets.grids import NoText, load_grids
from shoutan_extract.sheets.reader import read_grid
from shoutan_extract.sheets.tables import Table
from shoutan_extract.sheets.values import Unclear

__all__ = ["Grid", "NoTable", "NoText", "gather", "load_grids", "read_each", "read_file", "read_grids"]


class NoTable(InvalidInput):
    """The file can be opened, but holds no table that is understood."""


@dataclass
class Reading:
    """The tables in one grid, or the reason why there are none."""

    grid: Grid
    tables: list[Table] = field(default_factory=list)
    reason: str = ""


@contextmanager
def _without_collection() -> Iterator[None]:
    """Reading makes many objects and no cycles, so the collector would only scan them again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def read_file(content: bytes, filename: str) -> list[Table]:
    return read_grids(load_grids(content, filename), filename)


def read_grids(grids: Sequence[Grid], filename: str) -> list[Table]:
    return gather(read_each(grids, filename), filename)


@_without_collection()
def read_each(grids: Sequence[Grid], filename: str) -> list[Reading]:
    readings = [Reading(grid) for grid in grids if any(map(any, grid.rows))]
    for reading in readings:
        try:
            if reading.grid.hidden:
                raise Unclear("是隐藏的工作表")
            reading.tables = read_grid(reading.grid, filename)
        except Unclear as cause:
            reading.reason = str(cause)
    return readings


def gather(readings: Sequence[Reading], filename: str) -> list[Table]:
    """All the tables. The first one warns of every sheet that gave none."""
    tables = [table for reading in readings for table in reading.tables]
    unread = [(each.grid.name, each.reason) for each in readings if not each.tables]
    if not tables:
        reasons = [reason if name == filename else f"“{name}”{reason}" for name, reason in unread[:3]]
        raise NoTable(f"“{filename}”里没有找到对阵表、成绩表或报名表：{'；'.join(reasons) or '文件是空的'}。")
    tables[0].warnings += [f"没有读取“{name}”：{reason}。" for name, reason in unread]
    return tables
