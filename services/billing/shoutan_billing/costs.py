from prometheus_client import Counter
from sqlalchemy import text

from shoutan_common.jobs import Job
from shoutan_common.messages.billing import TokensSpent
from shoutan_common.runtime import Runtime
from shoutan_common.tables.billing import CostRecord

YUAN = Counter("shoutan_cost_yuan", "What model calls cost", ["agent", "model", "payer"])
TOKENS = Counter("shoutan_tokens", "Tokens of model calls", ["agent", "model", "kind"])

_COLUMNS = list(CostRecord.model_fields)
_RECORD = text(f"""
    INSERT INTO costs ({", ".join(_COLUMNS)}) VALUES ({", ".join(f":{name}" for name in _COLUMNS)})
    ON CONFLICT DO NOTHING RETURNING id
""")


async def record_cost(runtime: Runtime, job: Job[TokensSpent]) -> None:
    cost = job.message
    record = cost.model_dump()
    for part in ("account", "usage", "price"):
        record |= record.pop(part)
    if not await runtime.db.value(_RECORD, record):
        return

    YUAN.labels(cost.agent, cost.model, "user" if cost.account.user_id else "system").inc(float(cost.yuan))
    for kind in ("prompt", "cached", "completion", "reasoning"):
        TOKENS.labels(cost.agent, cost.model, kind).inc(record[f"{kind}_tokens"])
