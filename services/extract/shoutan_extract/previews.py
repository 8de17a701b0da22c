"""An import's cells as they were read, for the organiser who reviews it."""

import asyncio

from shoutan_common.messages.imports import ImportFile
from shoutan_common.messages.ocr import Reading
from shoutan_common.messages.previews import Preview, PreviewImport
from shoutan_common.runtime import Runtime
from shoutan_extract.photos.headers import with_header
from shoutan_extract.sheets import load_grids

MAX_CHARACTERS = 100_000  # Over 1,000 boards, and well inside one message.


async def preview(runtime: Runtime, call: PreviewImport) -> Preview:
    shown: list[list[list[str]]] = []
    room = MAX_CHARACTERS
    for rows in await _grids(runtime, call.upload):
        shown.append([])
        for row in rows:
            room -= sum(len(text) + 1 for text in row) + 1
            if room < 0:
                return Preview(grids=shown, cut_short=True)
            shown[-1].append(row)
    return Preview(grids=shown, cut_short=False)


async def _grids(runtime: Runtime, upload: ImportFile) -> list[list[list[str]]]:
    if upload.grids_id:
        reading = Reading.model_validate_json(await runtime.bus.read_upload(upload.grids_id))
        reading, _ = await with_header(runtime, upload, reading)
        return [reading.texts]
    content = await runtime.bus.read_upload(upload.import_id)
    return [grid.rows for grid in await asyncio.to_thread(load_grids, content, upload.filename)]
