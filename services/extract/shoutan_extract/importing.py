"""An import, from start to finish."""

from sqlmodel import select

from shoutan_common import imports
from shoutan_common.db import Transaction
from shoutan_common.errors import NotFound
from shoutan_common.jobs import Job
from shoutan_common.messages.imports import ImportEnded, ImportFile, Review
from shoutan_common.messages.ocr import ReadPicture
from shoutan_common.runtime import Runtime
from shoutan_common.tables.tournaments import Tournament
from shoutan_extract.contents import Document, Picture, Tables, read_contents
from shoutan_extract.documents.promotions import import_promotions
from shoutan_extract.documents.regulations import import_rulebook
from shoutan_extract.store import NeedsReview, store_tables
from shoutan_tournament.queries import NO_TOURNAMENT

MAX_LINES = 200  # Of warnings or differences: more than anyone reads, and well within a message's size.


async def import_file(runtime: Runtime, job: Job[ImportFile]) -> None:
    upload = job.message
    if not await runtime.db.value(select(Tournament.id).where(Tournament.id == upload.tournament_id)):
        raise NotFound(NO_TOURNAMENT)
    await imports.begin(runtime.db, imports.row_for(upload))

    match await read_contents(runtime, upload):
        case Picture():
            async with job.finish() as tx:
                await runtime.send(tx, ReadPicture(import_id=upload.import_id, engine=upload.engine))
        case Document("rulebook"):
            await import_rulebook(runtime, job)
        case Document("promotions", content):
            await import_promotions(runtime, job, content)
        case Tables() as contents:
            await _import_tables(runtime, job, contents)


async def fail_import(runtime: Runtime, tx: Transaction, upload: ImportFile, reason: str) -> None:
    await imports.fail(runtime, tx, upload.import_id, reason)


async def _import_tables(runtime: Runtime, job: Job[ImportFile], contents: Tables) -> None:
    upload, kind = job.message, contents.tables[0].kind
    try:
        async with job.finish() as tx:
            summary, warnings = await store_tables(runtime, tx, upload, contents)
            ended = ImportEnded(
                import_id=upload.import_id, status="done", summary=summary, warnings=_first(warnings)
            )
            await imports.end(runtime, tx, ended, kind=kind)
    except NeedsReview as held:  # It has rolled back whatever the file's other tables had stored.
        cells = contents.review.cells[:MAX_LINES]
        doubts = [f"第{cell.row + 1}行的“{cell.text}”：{cell.reason}。" for cell in cells]
        ended = ImportEnded(
            import_id=upload.import_id,
            status="needs_review",
            summary=held.summary,
            warnings=_first((held.differences or doubts) + contents.warnings),
            review=Review(differences=_first(held.differences), cells=cells),
        )
        async with job.finish() as tx:
            await imports.end(runtime, tx, ended, kind=kind)


def _first(lines: list[str]) -> list[str]:
    lines = list(dict.fromkeys(lines))
    if len(lines) > MAX_LINES:
        lines[MAX_LINES:] = [f"另有{len(lines) - MAX_LINES}条未列出。"]
    return lines
