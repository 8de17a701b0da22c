"""From what OCR saw in a picture to checked tables. Whatever stays doubtful goes to review."""

import asyncio
from collections.abc import Sequence

from shoutan_common.errors import InvalidInput
from shoutan_common.messages.imports import ImportFile, Review
from shoutan_common.messages.ocr import Reading
from shoutan_common.runtime import Runtime
from shoutan_extract.pairing_agent import read_tables
from shoutan_extract.photos.findings import Findings, rewritten
from shoutan_extract.photos.headers import header_of, with_header
from shoutan_extract.photos.known import load_rosters
from shoutan_extract.photos.mending import check
from shoutan_extract.photos.roster import Roster
from shoutan_extract.sheets import Grid, NoTable, read_grids
from shoutan_extract.sheets.tables import Table


async def read_recognised(runtime: Runtime, job: ImportFile) -> tuple[list[Table], Review]:
    reading = Reading.model_validate_json(await runtime.bus.read_upload(job.grids_id or job.import_id))
    reading, disputed = await with_header(runtime, job, reading)
    typed = {(cell.row, cell.column): cell.text for cell in job.cells}
    width = max(map(len, reading.rows))
    if any(row >= len(reading.rows) or column >= width for row, column in typed):
        raise InvalidInput("要更正的单元格不在这张表里。")
    findings = Findings(rewritten(reading, typed), settled=typed)
    for place in disputed:
        findings.doubt(place, "表头借自上一张照片，但之前几张的表头不一，请核对")

    async def read(reading: Reading) -> list[Table]:
        grid = Grid(job.filename, reading.texts)
        try:
            return await read_tables(runtime, [grid], job.filename, job.tournament_id)
        except NoTable as error:
            if header_of(reading):
                raise
            raise NoTable(f"{error}如果这是后一页，请先上传带表头的那一页，再重试。") from None

    tables = await read(findings.reading)
    # What the sender says overrides the title, unless the picture holds several tables.
    said = job.model_dump(include={"group", "round"}, exclude_none=True) if len(tables) == 1 else {}
    named = [table.model_copy(update=said) for table in tables]
    rosters = [await load_rosters(runtime.db, job.tournament_id, table.round) for table in named]
    await asyncio.to_thread(check, named, rosters, findings)
    if findings.mends:
        tables = await read(rewritten(findings.reading, findings.mends))
    return _concluded(tables, findings)


def read_alone(reading: Reading, filename: str, rosters: Sequence[Roster] = ()) -> tuple[list[Table], Review]:
    """The same with no server and no model. There is no review either, so doubts become warnings too."""
    findings = Findings(reading)
    tables = read_grids([Grid(filename, reading.texts)], filename)
    check(tables, [rosters] * len(tables), findings)
    tables = read_grids([Grid(filename, rewritten(reading, findings.mends).texts)], filename)
    tables, review = _concluded(tables, findings)
    tables[0].warnings += [f"图中第{cell.row + 1}行的“{cell.text}”：{cell.reason}。" for cell in review.cells]
    return tables, review


def _concluded(tables: list[Table], findings: Findings) -> tuple[list[Table], Review]:
    tables[0].warnings += findings.notes
    return tables, Review(cells=[findings.doubts[place] for place in sorted(findings.doubts)])
