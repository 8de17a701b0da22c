"""Prices each model call, reports it, and holds every agent to the AI switch and the daily budget."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

from sqlalchemy import text

from shoutan_common.bus.subjects import ROUTES
from shoutan_common.db import Queries
from shoutan_common.llm.errors import BudgetSpent, ModelsOff
from shoutan_common.llm.prices import cost_in_yuan, price_of
from shoutan_common.messages.billing import Account, Price, TokensSpent, Usage
from shoutan_common.settings import Settings

FRESH_SECONDS = 1

SendCost = Callable[[TokensSpent], Awaitable[None]]

# Costs that billing has not yet recorded count too, so the budget holds while billing is down.
_TARIFF = text("""
    WITH today AS (SELECT date_trunc('day', now(), 'Asia/Shanghai') AS began)
    SELECT (SELECT coalesce(sum(yuan), 0) FROM costs WHERE called_at >= (SELECT began FROM today))
         + (SELECT coalesce(sum(CAST(payload->>'yuan' AS numeric)), 0) FROM jobs
            WHERE subject = :subject AND ended_at IS NULL
              AND NOT EXISTS (SELECT FROM costs WHERE id = jobs.id)
              AND created_at >= (SELECT began FROM today)) AS spent,
           (SELECT daily_yuan FROM budget) AS budget,
           (SELECT ai_enabled FROM controls) IS NOT FALSE AS ai_enabled,
           (SELECT json_object_agg(model, prices) FROM prices) AS prices
""")


@dataclass
class Tariff:
    spent_today: Decimal
    daily_budget: Decimal
    ai_enabled: bool
    own_prices: dict[str, Price]

    def price(self, model: str) -> Price:
        return self.own_prices.get(model.lower()) or price_of(model)


def cost_of_call(
    agent: str, model: str, outcome: str, account: Account, usage: Usage, price: Price
) -> TokensSpent:
    return TokensSpent(
        agent=agent,
        model=model,
        outcome=outcome,
        account=account,
        usage=usage,
        price=price,
        yuan=cost_in_yuan(usage, price),
        called_at=datetime.now(UTC),
    )


async def read_tariff(db: Queries, settings: Settings) -> Tariff:
    row = await db.row(_TARIFF, {"subject": ROUTES[TokensSpent].subject})
    budget = settings.daily_budget_yuan if row.budget is None else row.budget
    return Tariff(
        row.spent,
        budget,
        row.ai_enabled,
        {model: Price(**price) for model, price in (row.prices or {}).items()},
    )


class Meter:
    def __init__(self, db: Queries, settings: Settings, send: SendCost) -> None:
        self._db = db
        self._settings = settings
        self._send = send
        self._tariff: Tariff | None = None
        self._stale_at = 0.0

    async def admit(self, model: str) -> Price:
        """The price of a call that may go ahead."""
        if self._tariff is None or not self._tariff.ai_enabled or time.monotonic() >= self._stale_at:
            self._stale_at = time.monotonic() + FRESH_SECONDS
            self._tariff = await read_tariff(self._db, self._settings)
        if not self._tariff.ai_enabled:
            raise ModelsOff
        if self._tariff.spent_today >= self._tariff.daily_budget:
            raise BudgetSpent
        return self._tariff.price(model)

    async def report(self, cost: TokensSpent, send: SendCost | None = None) -> None:
        if self._tariff:
            self._tariff.spent_today += cost.yuan
        await (send or self._send)(cost)
