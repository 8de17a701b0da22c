"""What every writer calls, so that readers' caches and the outlook follow."""

from uuid import UUID

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, update

from shoutan_common.db import Transaction
from shoutan_common.errors import NotFound
from shoutan_common.messages.tournaments import ComputeOutlook
from shoutan_common.runtime import Runtime
from shoutan_common.tables.tournaments import Group, Tournament
from shoutan_tournament.rules.spelling import clean_name, group_key


async def begin_change(tx: Transaction, tournament_id: UUID) -> None:
    """Raise the revision. Call it first: its row lock makes a tournament's changes take turns."""
    raised = update(Tournament).values(revision=col(Tournament.revision) + 1)
    if not await tx.value(raised.where(col(Tournament.id) == tournament_id).returning(col(Tournament.id))):
        raise NotFound("找不到这个赛事。")


async def ensure_group(tx: Transaction, tournament_id: UUID, name: str) -> Group:
    """The group that this name spells, made if it is new."""
    new = Group(tournament_id=tournament_id, name=clean_name(name), key=group_key(name))
    upsert = insert(Group).values(new.model_dump())
    upsert = upsert.on_conflict_do_update(index_elements=["tournament_id", "key"], set_={"key": new.key})
    return Group(**(await tx.row(upsert.returning(Group)))._mapping)


async def group_changed(runtime: Runtime, tx: Transaction, group_id: UUID) -> None:
    """After a change to a group's rules, players or games: drop its outlook, and ask for a new one."""
    await tx.execute(
        update(Group).where(col(Group.id) == group_id).values(revision=col(Group.revision) + 1, outlook=None)
    )
    await runtime.send(tx, ComputeOutlook(group_id=group_id))
