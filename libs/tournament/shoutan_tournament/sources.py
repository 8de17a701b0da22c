"""A group's stored sources, and the rows that are derived from them. Call `begin_change` before writing."""

import asyncio
from collections.abc import Sequence
from typing import Annotated
from uuid import UUID

from pydantic import Field, TypeAdapter
from sqlalchemy import bindparam, func, insert
from sqlmodel import col, select, update

from shoutan_common.db import Queries, Transaction
from shoutan_common.messages.imports import RoundPublished
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import, SourceRow
from shoutan_common.tables.tournaments import Group
from shoutan_tournament.changes import group_changed
from shoutan_tournament.derived_rows import write_findings, write_record
from shoutan_tournament.rules.reconcile import reconcile
from shoutan_tournament.rules.reconcile.record import Finding
from shoutan_tournament.rules.reconcile.sources import Source
from shoutan_tournament.rules.regulations import Scoring

_SOURCE: TypeAdapter[Source] = TypeAdapter(Annotated[Source, Field(discriminator="kind")])
_OF_GROUP = col(SourceRow.group_id) == bindparam("group")
_LIVE = (
    select(SourceRow.content)
    .join(Import)
    .where(_OF_GROUP, col(Import.undone_at).is_(None))
    .order_by(col(SourceRow.position))
)
_NEXT_POSITION = select(func.coalesce(func.max(SourceRow.position), 0) + 1).where(_OF_GROUP).scalar_subquery()
_APPEND = insert(SourceRow).values(group_id=bindparam("group"), position=_NEXT_POSITION)


async def load_sources(db: Queries, group_id: UUID) -> list[Source]:
    """Oldest first, without those that were undone."""
    return [_SOURCE.validate_json(row.content) for row in await db.rows(_LIVE, {"group": group_id})]


async def add_sources(
    runtime: Runtime, tx: Transaction, import_id: UUID, group: Group, earlier: list[Source], new: list[Source]
) -> list[str]:
    """Put them live. Returns the warnings that they cause, or that concern their rounds."""
    for source in new:
        content = _SOURCE.dump_json(source).decode()
        await tx.execute(_APPEND, {"group": group.id, "import_id": import_id, "content": content})
    findings, known = await _publish(runtime, tx, group, earlier + new)
    rounds = {getattr(source, "round", None) for source in new} - {None}
    return [each.text for each in findings if each.text not in known or each.round in rounds]


async def rebuild_group(runtime: Runtime, tx: Transaction, group_id: UUID) -> None:
    """After an import is undone, or the group's scoring has changed."""
    if group := await tx.find(Group, Group.id == group_id):
        await _publish(runtime, tx, group, await load_sources(tx, group_id))


async def _publish(
    runtime: Runtime, tx: Transaction, group: Group, sources: Sequence[Source]
) -> tuple[list[Finding], set[str]]:
    """Returns the group's findings, and the texts of those that it had before."""
    scoring = Scoring.model_validate(group.scoring) if group.scoring else None
    record = await asyncio.to_thread(reconcile, sources, scoring)
    paired_anew = await write_record(tx, group.id, record)
    shown = {"sheet_scoring": record.scoring.model_dump(), "published_round": record.published_round}
    if shown != group.model_dump(include=set(shown)):
        await tx.execute(update(Group).where(col(Group.id) == group.id).values(shown))
    for number in paired_anew:
        published = RoundPublished(tournament_id=group.tournament_id, group_id=group.id, round=number)
        await runtime.send(tx, published)
    await group_changed(runtime, tx, group.id)
    return record.findings, await write_findings(tx, group.id, record.findings)
