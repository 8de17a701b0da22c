"""What an upload turns out to hold."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shoutan_common.errors import InvalidInput
from shoutan_common.messages.imports import Cell, DoubtfulCell, ImportFile, Review, check_upload_size
from shoutan_common.messages.ocr import Reading
from shoutan_common.runtime import Runtime
from shoutan_extract.documents.recognition import DocumentKind, recognise, recognise_text
from shoutan_extract.pairing_agent import read_tables
from shoutan_extract.photos import read_recognised
from shoutan_extract.sheets import Grid, NoText, load_grids
from shoutan_extract.sheets.tables import Pairings, Table, number_key


class Picture:
    """Or a scanned PDF: it has yet to go through OCR."""


@dataclass(frozen=True)
class Document:
    kind: DocumentKind
    content: bytes


@dataclass(frozen=True)
class Tables:
    tables: list[Table]
    review: Review  # What the reading itself is unsure of.

    @property
    def warnings(self) -> list[str]:
        return [warning for table in self.tables for warning in table.warnings]


async def read_contents(runtime: Runtime, upload: ImportFile) -> Picture | Document | Tables:
    if upload.grids_id:
        return await _read_photo(runtime, upload)
    content = await runtime.bus.read_upload(upload.import_id)
    check_upload_size(upload.filename, len(content))

    kind = upload.kind or await asyncio.to_thread(recognise, content, upload.filename)
    if kind == "rulebook" or kind == "promotions":
        return Document(kind, content)
    try:
        grids = await asyncio.to_thread(load_grids, content, upload.filename)
    except NoText:
        return Picture()
    _correct(grids, upload.cells)
    tables = await read_tables(runtime, grids, upload.filename, upload.tournament_id)
    return Tables(tables, Review(cells=list(_repeated_numbers(tables, grids))))


async def _read_photo(runtime: Runtime, upload: ImportFile) -> Document | Tables:
    if upload.grids_id and not upload.kind:
        reading = Reading.model_validate_json(await runtime.bus.read_upload(upload.grids_id))
        if kind := recognise_text("\n".join("\t".join(row) for row in reading.texts)):
            return Document(kind, await runtime.bus.read_upload(upload.import_id))
    return Tables(*await read_recognised(runtime, upload))


def _correct(grids: Sequence[Grid], cells: Sequence[Cell]) -> None:
    for cell in cells:
        try:
            grids[cell.grid].rows[cell.row][cell.column] = cell.text
        except IndexError:
            place = f"第{cell.row + 1}行第{cell.column + 1}列"
            raise InvalidInput(f"要修改的单元格（{place}）不在表中。") from None


def _repeated_numbers(tables: Sequence[Table], grids: Sequence[Grid]) -> Iterator[DoubtfulCell]:
    """Where they are, so that the organiser can correct one while accepting the sheet."""
    places = {grid.name: index for index, grid in enumerate(grids)}
    for table in tables:
        if isinstance(table, Pairings) and table.sheet in places:
            counts = Counter(number_key(seat.number) for seat in table.seats)
            for seat in table.seats:
                if counts[number_key(seat.number)] > 1 and "number" in seat.cells:
                    row, column = seat.cells["number"]
                    reason = f"{seat.name}的编号与别人重复"
                    yield DoubtfulCell(
                        grid=places[table.sheet], row=row, column=column, text=seat.number, reason=reason
                    )
