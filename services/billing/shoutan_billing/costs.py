"""The record of what every model call cost."""

from collections.abc import Sequence
from typing import Any

from prometheus_client import Counter
from sqlalchemy import text

from shoutan_common.messages.billing import TokensSpent
from shoutan_common.runtime import Runtime
from shoutan_common.tables.billing import CostRecord

YUAN = Counter("shoutan_cost_yuan", "What model calls cost", ["agent", "model", "payer"])
TOKENS = Counter("shoutan_tokens", "Tokens of model calls", ["agent", "model", "kind"])

_COLUMNS = list(CostRecord.model_fields)
_RECORD = text(f"""
    INSERT INTO costs ({", ".join(_COLUMNS)}) VALUES ({", ".join(f":{name}" for name in _COLUMNS)})
    ON CONFLICT DO NOTHING RETURNING *
""")


async def record_costs(runtime: Runtime, costs: Sequence[TokensSpent]) -> None:
    for new in await runtime.db.rows(_RECORD, [_as_row(cost) for cost in costs]):
        YUAN.labels(new.agent, new.model, "user" if new.user_id else "system").inc(float(new.yuan))
        for kind in ("prompt", "cached", "completion", "reasoning"):
            TOKENS.labels(new.agent, new.model, kind).inc(new[f"{kind}_tokens"])


def _as_row(cost: TokensSpent) -> dict[str, Any]:
    return vars(cost) | vars(cost.account) | vars(cost.usage) | vars(cost.price)
