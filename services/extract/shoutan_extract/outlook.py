"""The promotion outlook is a job of its own, so that pairings never wait for it."""

import asyncio

from sqlmodel import col, update

from shoutan_common.jobs import Job
from shoutan_common.messages.tournaments import ComputeOutlook
from shoutan_common.runtime import Runtime
from shoutan_common.tables.tournaments import Group
from shoutan_tournament.changes import begin_change
from shoutan_tournament.queries import load_event
from shoutan_tournament.rules.outlook import work_out


async def compute_outlook(runtime: Runtime, job: Job[ComputeOutlook]) -> None:
    group = await runtime.db.find(Group, Group.id == job.message.group_id)
    # Every change drops the outlook, so one that is there is current: a burst of imports costs one run.
    if group is None or group.outlook or not group.promotion:
        return
    outlook = await asyncio.to_thread(work_out, await load_event(runtime.db, group))
    if outlook is None:
        return
    unchanged = update(Group).where(col(Group.id) == group.id, col(Group.revision) == group.revision)
    stored = unchanged.values(outlook=outlook.model_dump(exclude_defaults=True))
    async with job.finish() as tx:
        await begin_change(tx, group.tournament_id)
        await tx.execute(stored)
