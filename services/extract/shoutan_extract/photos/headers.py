"""A photo of a sheet's lower half has no header, so it borrows that of the photo before it."""

from contextlib import suppress
from itertools import takewhile

from sqlmodel import col, select

from shoutan_common.errors import NotFound
from shoutan_common.messages.imports import ImportFile
from shoutan_common.messages.ocr import Cell, Reading
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import
from shoutan_extract.photos.findings import Place
from shoutan_extract.photos.mending import is_data, is_heading

RECENT_PHOTOS = 5

Header = list[list[Cell]]


async def with_header(runtime: Runtime, job: ImportFile, reading: Reading) -> tuple[Reading, set[Place]]:
    """Also the places where recent photos disagree: another group's sheet may have white on the left."""
    headers = [] if header_of(reading) else await _recent_headers(runtime, job, max(map(len, reading.rows)))
    if not headers:
        return reading, set()
    disputed = {place for other in headers for place, _ in _words(headers[0]) - _words(other)}
    return Reading(rows=[*headers[0], *reading.rows], engine=reading.engine), disputed


async def _recent_headers(runtime: Runtime, job: ImportFile, width: int) -> list[Header]:
    """The likeliest first. Never with a title: the next photo may be of another round."""
    grids_id = col(Import.job)["grids_id"].as_string()
    own_time = select(Import.created_at).where(Import.id == job.import_id).correlate(None).scalar_subquery()
    others = (
        select(grids_id)
        .where(Import.tournament_id == job.tournament_id, Import.id != job.import_id, grids_id.is_not(None))
        # Earlier ones first, so that the header does not change while the photo waits for review.
        .order_by(col(Import.created_at) > own_time, col(Import.created_at).desc())
    )
    headers = []
    for (stored,) in await runtime.db.rows(others.limit(RECENT_PHOTOS)):
        with suppress(NotFound):
            header = header_of(Reading.model_validate_json(await runtime.bus.read_upload(stored)))
            if header and len(header[-1]) == width:
                headers.append([[Cell(text=cell.text) for cell in row] for row in header])
    return headers


def _words(header: Header) -> set[tuple[Place, str]]:
    return {((r, c), cell.text) for r, row in enumerate(header) for c, cell in enumerate(row) if cell.text}


def header_of(reading: Reading) -> Header:
    above = takewhile(lambda row: not is_data(row), reading.rows)
    return [row for row in above if is_heading(row)][-2:]
