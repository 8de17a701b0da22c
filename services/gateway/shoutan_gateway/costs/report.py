from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import text

from shoutan_common.db import Queries

Dimension = Literal["day", "agent", "model", "tournament"]

_COLUMNS: dict[Dimension, str] = {
    "day": "CAST(CAST(called_at AT TIME ZONE 'Asia/Shanghai' AS date) AS text)",
    "agent": "agent",
    "model": "model",
    "tournament": "CAST(tournament_id AS text)",
}


class CostRow(BaseModel):
    key: dict[Dimension, str | None]
    calls: int
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int
    yuan: Decimal
    system_yuan: Decimal = Field(description="The part spent by agents that no user pays for.")


async def cost_report(db: Queries, by: list[Dimension], days: int) -> list[CostRow]:
    chosen = {name: column for name, column in _COLUMNS.items() if name in by}
    key = ", ".join(f"'{name}', {column}" for name, column in chosen.items())
    statement = text(f"""
        SELECT json_build_object({key}) AS key, count(*) AS calls, sum(prompt_tokens) AS prompt_tokens,
               sum(cached_tokens) AS cached_tokens, sum(completion_tokens) AS completion_tokens,
               sum(yuan) AS yuan, coalesce(sum(yuan) FILTER (WHERE user_id IS NULL), 0) AS system_yuan
        FROM costs
        WHERE called_at >= date_trunc('day', now(), 'Asia/Shanghai') - make_interval(days => :days - 1)
        GROUP BY {", ".join(chosen.values())} ORDER BY {", ".join(chosen.values())}
    """)
    return [CostRow(**row._mapping) for row in await db.rows(statement, {"days": days})]
