"""A photo of a sheet's lower half has no header, so it borrows that of the photo before it."""

from contextlib import suppress
from itertools import takewhile

from sqlmodel import col, select

from shoutan_common.errors import NotFound
from shoutan_common.messages.imports import ImportFile
from shoutan_common.messages.ocr import Cell, Reading
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import
from shoutan_extract.photos.mending import is_data, is_heading

RECENT_PHOTOS = 5


async def with_header(runtime: Runtime, job: ImportFile, reading: Reading) -> Reading:
    """Never its title: the next photo may be of another round."""
    if _header(reading):
        return reading
    grids_id = col(Import.job)["grids_id"].as_string()
    earlier = select(grids_id).where(Import.tournament_id == job.tournament_id, grids_id.is_not(None))
    earlier = earlier.where(Import.id != job.import_id).order_by(col(Import.created_at).desc())
    for (stored,) in await runtime.db.rows(earlier.limit(RECENT_PHOTOS)):
        with suppress(NotFound):
            header = _header(Reading.model_validate_json(await runtime.bus.read_upload(stored)))
            if header and len(header[-1]) == max(map(len, reading.rows)):
                borrowed = [[Cell(text=cell.text) for cell in row] for row in header]
                return Reading(rows=[*borrowed, *reading.rows], engine=reading.engine)
    return reading


def _header(reading: Reading) -> list[list[Cell]]:
    above = takewhile(lambda row: not is_data(row), reading.rows)
    return [row for row in above if is_heading(row)][-2:]
