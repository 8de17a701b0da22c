"""What the organiser can do with an import that has ended."""

from uuid import UUID

from sqlalchemy import text
from sqlmodel import col, delete, select, update

from shoutan_common import imports
from shoutan_common.db import Transaction
from shoutan_common.errors import Conflict, NotFound
from shoutan_common.messages.imports import ImportEnded, ImportOptions, ImportStatus
from shoutan_common.runtime import Runtime
from shoutan_common.tables import now
from shoutan_common.tables.imports import Import, SourceRow
from shoutan_common.tables.tournaments import Promotion
from shoutan_gateway.imports.schemas import Acceptance
from shoutan_tournament.changes import begin_change
from shoutan_tournament.sources import rebuild_group

NOT_WAITING = "这次导入不在待确认状态，可能已经处理过了。"

# A group that only its files had brought into being, and of which nothing else is known.
_DROP_IF_EMPTY = text("""
    DELETE FROM groups g
    WHERE g.id = :id AND num_nonnulls(fee, rounds, scoring, ranking, promotion, promotion_text) = 0
      AND (SELECT bool_and(i.undone_at IS NOT NULL) AND min(i.created_at) <= g.created_at
           FROM sources s JOIN imports i ON i.id = s.import_id WHERE s.group_id = g.id)
""")


async def accept(runtime: Runtime, import_id: UUID, acceptance: Acceptance) -> None:
    async with runtime.db.transaction() as tx:
        await _take(tx, import_id, ["needs_review"], NOT_WAITING)
        await imports.resume(runtime, tx, import_id, accepted=True, cells=acceptance.cells)


async def reject(runtime: Runtime, import_id: UUID) -> Import:
    async with runtime.db.transaction() as tx:
        row = await _take(tx, import_id, ["needs_review"], NOT_WAITING)
        error = "这份文件已被拒绝，没有导入。"
        ended = ImportEnded(import_id=import_id, status="failed", warnings=row.warnings, error=error)
        await imports.end(runtime, tx, ended)
        return await imports.get(tx, import_id)


async def retry(runtime: Runtime, import_id: UUID, options: ImportOptions) -> None:
    changes = options.model_dump(exclude_unset=True) | {"accepted": False, "cells": []}
    if "engine" in changes:
        changes["grids_id"] = None
    async with runtime.db.transaction() as tx:
        row = await _take(tx, import_id, ["failed", "needs_review"], "只有失败或待确认的导入可以重试。")
        if row.job is None:
            raise Conflict("这条记录没有文件，请重新提交。")
        await imports.resume(runtime, tx, import_id, **changes)


async def undo(runtime: Runtime, import_id: UUID) -> Import:
    """As if it had never come. Later imports and corrections stand, and its file is kept."""
    row = await imports.get(runtime.db, import_id)
    if row.kind in ("rulebook", "tournament") or row.tournament_id is None:
        raise Conflict("规程不能撤销，请上传新的版本或直接修改。")
    async with runtime.db.transaction() as tx:
        await begin_change(tx, row.tournament_id)
        await _take(tx, import_id, ["done"], "只有已经生效的导入可以撤销。")
        await tx.execute(update(Import).where(col(Import.id) == import_id).values(undone_at=now()))
        await tx.execute(delete(Promotion).where(col(Promotion.import_id) == import_id))
        touched = select(SourceRow.group_id).where(SourceRow.import_id == import_id).distinct()
        for (group_id,) in await tx.rows(touched):
            await tx.execute(_DROP_IF_EMPTY, {"id": group_id})
            await rebuild_group(runtime, tx, group_id)
        return await imports.get(tx, import_id)


async def _take(tx: Transaction, import_id: UUID, statuses: list[ImportStatus], refusal: str) -> Import:
    """Locked, so that of two people who decide at once the second is refused."""
    row = await tx.row(select(Import).where(Import.id == import_id).with_for_update(key_share=True))
    if row is None:
        raise NotFound(imports.NO_IMPORT)
    if row.status not in statuses or row.undone_at:
        raise Conflict(refusal)
    return Import(**row._mapping)
