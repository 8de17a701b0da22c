from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import AwareDatetime, BaseModel, Field

from shoutan_common.bus.calls import ask
from shoutan_common.messages import Text
from shoutan_common.messages.billing import Coins, Credited, GrantCoins, RedeemCode, RefundTurn
from shoutan_gateway.auth.guards import UserId, admin_only
from shoutan_gateway.auth.typed_codes import code_hash
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.wallet.codes import issue_codes
from shoutan_gateway.wallet.statement import Statement, read_statement

router = APIRouter(tags=["wallet"])

Before = Annotated[
    AwareDatetime | None, Query(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]


class TopUp(BaseModel):
    code: Text = Field(min_length=1, max_length=100)


class NewCodes(BaseModel):
    coins: Coins
    count: int = Field(default=1, ge=1, le=1_000)


class Codes(BaseModel):
    codes: list[str] = Field(description="Shown only this once.")


@router.get("/api/wallet")
async def own_statement(db: Db, user_id: UserId, before: Before = None) -> Statement:
    return await read_statement(db, user_id, before)


@router.post("/api/wallet/top-up")
async def top_up(runtime: RuntimeDep, user_id: UserId, top_up: TopUp) -> Credited:
    return await ask(runtime.bus, RedeemCode(user_id=user_id, code_hash=code_hash(top_up.code).hex()))


@router.get("/api/admin/wallets/{user_id}", dependencies=[admin_only])
async def any_statement(db: Db, user_id: UUID, before: Before = None) -> Statement:
    return await read_statement(db, user_id, before)


@router.post("/api/admin/grants", dependencies=[admin_only])
async def grant(runtime: RuntimeDep, grant: GrantCoins) -> Credited:
    return await ask(runtime.bus, grant)


@router.post("/api/admin/refunds", dependencies=[admin_only])
async def refund(runtime: RuntimeDep, refund: RefundTurn) -> Credited:
    return await ask(runtime.bus, refund)


@router.post("/api/admin/top-up-codes", dependencies=[admin_only], status_code=201)
async def create_codes(db: Db, new: NewCodes) -> Codes:
    return Codes(codes=await issue_codes(db, new.coins, new.count))
