"""An import, from start to finish."""

import asyncio

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, update

from shoutan_common.db import Transaction
from shoutan_common.errors import NotFound
from shoutan_common.jobs import Job
from shoutan_common.messages.imports import ImportEnded, ImportFile
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import
from shoutan_common.tables.tournaments import Tournament
from shoutan_extract.sheets import read_file
from shoutan_extract.store import store_round


async def import_file(runtime: Runtime, job: Job[ImportFile]) -> None:
    upload = job.message
    await _begin(runtime, upload)
    content = await runtime.bus.read_upload(upload.id)
    tables = await asyncio.to_thread(read_file, content, upload.filename)
    async with job.finish() as tx:
        stored = [await store_round(tx, upload, table) for table in tables]
        await _end(runtime, tx, ImportEnded(import_id=upload.id, status="done", summary="；".join(stored)))


async def fail_import(runtime: Runtime, tx: Transaction, upload: ImportFile, reason: str) -> None:
    await _end(runtime, tx, ImportEnded(import_id=upload.id, status="failed", error=reason))


async def _begin(runtime: Runtime, upload: ImportFile) -> None:
    if not await runtime.db.find(Tournament, Tournament.id == upload.tournament_id):
        raise NotFound("找不到这个赛事。")
    row = Import(id=upload.id, tournament_id=upload.tournament_id, filename=upload.filename, status="running")
    upsert = insert(Import).on_conflict_do_update(index_elements=["id"], set_={"status": "running"})
    await runtime.db.execute(upsert, row.model_dump())


async def _end(runtime: Runtime, tx: Transaction, ended: ImportEnded) -> None:
    outcome = ended.model_dump(include={"status", "warnings", "error"})
    await tx.execute(update(Import).where(col(Import.id) == ended.import_id).values(outcome))
    await runtime.send(tx, ended)
