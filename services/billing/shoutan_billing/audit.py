"""Periodic checks on the books."""

import logging

from prometheus_client import Gauge
from sqlalchemy import text

from shoutan_common.db import Queries
from shoutan_common.llm.meter import read_tariff
from shoutan_common.runtime import Runtime
from shoutan_common.tasks import background, every

log = logging.getLogger(__name__)

MISMATCHES = Gauge("shoutan_ledger_mismatches", "Wallets whose balance differs from their ledger")
SPENT = Gauge("shoutan_spent_today_yuan", "What model calls have cost since midnight in Beijing")
BUDGET = Gauge("shoutan_daily_budget_yuan", "The system's daily budget")

_MISMATCHED = text("""
    SELECT user_id FROM wallets
    LEFT JOIN (SELECT user_id, sum(amount) AS total FROM ledger GROUP BY user_id) totals USING (user_id)
    WHERE balance <> welcome_grant + coalesce(total, 0)
""")
_DROP_EXPIRED_HOLDS = text("DELETE FROM holds WHERE expires_at < now()")


async def mismatched_wallets(db: Queries) -> list[str]:
    return [str(row.user_id) for row in await db.rows(_MISMATCHED)]


async def watch_the_books(runtime: Runtime) -> None:
    async def measure_budget() -> None:
        tariff = await read_tariff(runtime.db, runtime.settings)
        SPENT.set(float(tariff.spent_today))
        BUDGET.set(float(tariff.daily_budget))

    async def audit() -> None:
        await runtime.db.execute(_DROP_EXPIRED_HOLDS)
        mismatched = await mismatched_wallets(runtime.db)
        MISMATCHES.set(len(mismatched))
        if mismatched:
            log.error("balances differ from the ledger", extra={"users": mismatched[:20]})

    async with background(every(5, measure_budget), every(300, audit)):
        await runtime.stopping.wait()
