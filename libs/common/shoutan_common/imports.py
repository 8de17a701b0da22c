"""The life of an import, which passes between the gateway, extract and ocr."""

from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import bindparam
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, update

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.messages.imports import ImportEnded, ImportFile
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import

NO_IMPORT = "找不到这次导入。"

_RUNNING = {"status": "running", "error": None}
_BEGIN = insert(Import).on_conflict_do_update(index_elements=["id"], set_=_RUNNING)
_UPDATE = update(Import).where(col(Import.id) == bindparam("import_id"))


def row_for(job: ImportFile) -> Import:
    return Import(
        id=job.import_id,
        tournament_id=job.tournament_id,
        kind=job.kind,
        filename=job.filename,
        job=job.model_dump(mode="json"),
    )


async def get(db: Queries, import_id: UUID) -> Import:
    if found := await db.find(Import, Import.id == import_id):
        return found
    raise NotFound(NO_IMPORT)


async def begin(db: Queries, row: Import) -> None:
    """Mark it as running. The row is added if it is new, as it is for a file dropped over NATS."""
    await db.execute(_BEGIN, row.model_dump() | _RUNNING)


async def resume(runtime: Runtime, db: Queries, import_id: UUID, **changes: Any) -> None:
    """Hand a file back to the importer, with these fields of its `ImportFile` changed."""
    earlier = (await get(db, import_id)).job or {}
    job = ImportFile.model_validate(earlier | changes | {"id": uuid4(), "resumes": import_id})
    await _update(db, import_id, job=job.model_dump(mode="json"), **_RUNNING)
    await runtime.send(db, job)


async def end(runtime: Runtime, db: Queries, ended: ImportEnded, **columns: Any) -> None:
    """Record and announce the outcome. `columns` are what was learnt on the way, such as the `kind`."""
    outcome = ended.model_dump(mode="json", exclude={"id", "import_id"})
    await _update(db, ended.import_id, **outcome, **columns)
    await runtime.send(db, ended)


async def fail(runtime: Runtime, db: Queries, import_id: UUID, reason: str) -> None:
    await end(runtime, db, ImportEnded(import_id=import_id, status="failed", error=reason))


async def _update(db: Queries, import_id: UUID, **columns: Any) -> None:
    await db.execute(_UPDATE, {"import_id": import_id, **columns})
