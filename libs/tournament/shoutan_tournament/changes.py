"""What every writer calls, so that readers' caches and the outlook follow."""

from uuid import UUID

from sqlalchemy import bindparam
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, update

from shoutan_common.db import Transaction
from shoutan_common.errors import NotFound
from shoutan_common.messages.tournaments import ComputeOutlook
from shoutan_common.runtime import Runtime
from shoutan_common.tables.tournaments import Group, Tournament
from shoutan_tournament.queries import NO_TOURNAMENT
from shoutan_tournament.rules.spelling import clean_name, group_key

_RAISE_TOURNAMENT = (
    update(Tournament)
    .where(col(Tournament.id) == bindparam("tournament_id"))
    .values(revision=col(Tournament.revision) + 1)
    .returning(col(Tournament.id))
)
_RAISE_GROUP = (
    update(Group)
    .where(col(Group.id) == bindparam("group_id"))
    .values(revision=col(Group.revision) + 1, outlook=None)
    .returning(col(Group.promotion))
)
# Setting the key to itself makes the statement return a group that was already there.
_ENSURE_GROUP = (
    insert(Group)
    .on_conflict_do_update(index_elements=["tournament_id", "key"], set_={"key": col(Group.key)})
    .returning(Group)
)


async def begin_change(tx: Transaction, tournament_id: UUID) -> None:
    """Raise the revision. Call it first: its row lock makes a tournament's changes take turns."""
    if not await tx.value(_RAISE_TOURNAMENT, {"tournament_id": tournament_id}):
        raise NotFound(NO_TOURNAMENT)


async def ensure_group(tx: Transaction, tournament_id: UUID, name: str) -> Group:
    """The group that this name spells, made if it is new."""
    new = {"tournament_id": tournament_id, "name": clean_name(name), "key": group_key(name)}
    return Group(**(await tx.row(_ENSURE_GROUP, new))._mapping)


async def group_changed(runtime: Runtime, tx: Transaction, group_id: UUID) -> None:
    """After a change to a group's rules, players or games: drop its outlook, and ask for a new one."""
    if await tx.value(_RAISE_GROUP, {"group_id": group_id}):  # With no promotion rule there is no outlook.
        await runtime.send(tx, ComputeOutlook(group_id=group_id))
