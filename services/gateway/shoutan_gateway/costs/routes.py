from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from sqlmodel import col, delete

from shoutan_common.llm.meter import read_tariff
from shoutan_common.llm.prices import DEFAULT_PRICE, LIST_PRICES
from shoutan_common.messages import Text
from shoutan_common.messages.billing import Price, Yuan
from shoutan_common.tables.billing import Budget, ModelPrice
from shoutan_gateway.auth.guards import admin_only
from shoutan_gateway.costs.report import CostRow, Dimension, cost_report
from shoutan_gateway.dependencies import Db, RuntimeDep

router = APIRouter(tags=["costs"], dependencies=[admin_only])


class NewPrice(Price, frozen=True):
    model: Text = Field(min_length=1, max_length=200)


class Prices(BaseModel):
    default: Price
    models: dict[str, Price]


class NewBudget(BaseModel):
    daily_yuan: Yuan


class BudgetState(NewBudget):
    spent_today: Decimal


@router.get("/api/admin/costs")
async def costs(
    db: Db,
    by: Annotated[list[Dimension] | None, Query()] = None,
    days: Annotated[int, Query(ge=1, le=366)] = 30,
) -> list[CostRow]:
    """Totals for the last days, Beijing time, by one or more dimensions; by day if none is given."""
    return await cost_report(db, by or ["day"], days)


@router.get("/api/admin/prices")
async def prices(runtime: RuntimeDep) -> Prices:
    tariff = await read_tariff(runtime.db, runtime.settings)
    return Prices(default=DEFAULT_PRICE, models=LIST_PRICES | tariff.own_prices)


@router.put("/api/admin/prices", status_code=204)
async def set_price(db: Db, price: NewPrice) -> None:
    await db.put(ModelPrice(model=price.model.lower(), **price.model_dump(exclude={"model"})))


@router.delete("/api/admin/prices", status_code=204)
async def use_list_price(db: Db, model: Annotated[Text, Query(max_length=200)]) -> None:
    await db.execute(delete(ModelPrice).where(col(ModelPrice.model) == model.lower()))


@router.get("/api/admin/budget")
async def budget(runtime: RuntimeDep) -> BudgetState:
    tariff = await read_tariff(runtime.db, runtime.settings)
    return BudgetState(daily_yuan=tariff.daily_budget, spent_today=tariff.spent_today)


@router.put("/api/admin/budget", status_code=204)
async def set_budget(db: Db, new: NewBudget) -> None:
    await db.put(Budget(daily_yuan=new.daily_yuan))
