from sqlalchemy import insert

from shoutan_common.jobs import Job
from shoutan_common.messages.billing import TokensSpent
from shoutan_common.runtime import Runtime
from shoutan_common.tables.billing import CostRecord


async def record_cost(runtime: Runtime, job: Job[TokensSpent]) -> None:
    record = job.message.model_dump()
    for part in ("account", "usage", "price"):
        record |= record.pop(part)
    async with job.finish() as tx:
        await tx.execute(insert(CostRecord), record)
