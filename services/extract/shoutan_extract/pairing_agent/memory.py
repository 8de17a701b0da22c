"""Layouts that the model has explained, so that the next round's sheet costs nothing."""

import asyncio
import hashlib
from contextlib import suppress
from uuid import UUID

from sqlmodel import col

from shoutan_common.db import Queries
from shoutan_common.tables.layouts import RememberedLayout
from shoutan_extract.pairing_agent.columns import ROWS_SHOWN, Layout, header_span, read_columns
from shoutan_extract.pairing_agent.source import Source
from shoutan_extract.sheets.results import is_result
from shoutan_extract.sheets.tables import Table
from shoutan_extract.sheets.values import Unclear, is_number, word


async def remember(db: Queries, source: Source, layout: Layout, tournament_id: UUID) -> None:
    fingerprint = _fingerprint(source, header_span(layout), tournament_id)
    await db.put(RememberedLayout(fingerprint=fingerprint, columns=layout.model_dump()))


async def recall(db: Queries, source: Source, tournament_id: UUID) -> list[Table]:
    """The header may stand higher or lower than last time. A layout must pass its checks again."""
    starts = [number - 1 for number in list(source.lines)[:ROWS_SHOWN]]
    spans = [range(start, start + height) for height in (3, 2, 1) for start in starts] + [range(0)]
    places = {
        _fingerprint(source, span, tournament_id): span for span in spans if span.stop <= len(source.rows)
    }
    known = await db.find_all(RememberedLayout, col(RememberedLayout.fingerprint).in_(places))
    for row in sorted(known, key=lambda row: -len(places[row.fingerprint])):
        header_rows = [index + 1 for index in places[row.fingerprint]]
        layout = Layout.model_validate(row.columns | {"header_rows": header_rows})
        with suppress(Unclear):
            return await asyncio.to_thread(read_columns, source, layout)
    return []


def _fingerprint(source: Source, header: range, tournament_id: UUID) -> str:
    """A sheet with no header is known by the kinds of its cells, which says too little to share."""
    if header:
        marks = ["\t".join(map(word, source.rows[index])).rstrip() for index in header]
    else:
        fullest = max(source.rows, key=lambda row: sum(map(bool, row)))
        kinds = ("number" if is_number(cell) else "" if is_result(cell) else "text" for cell in fullest)
        marks = [str(tournament_id), "\t".join(kinds).rstrip()]
    return hashlib.sha256("\n".join(marks).encode()).hexdigest()
