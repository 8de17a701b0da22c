from fastapi import APIRouter
from pydantic import BaseModel

from shoutan_common.tables.accounts import User
from shoutan_common.tables.billing import Wallet
from shoutan_gateway.auth.tokens import issue_token
from shoutan_gateway.dependencies import RuntimeDep

router = APIRouter(tags=["auth"])


class Token(BaseModel):
    token: str


@router.post("/api/auth/guest")
async def log_in_as_guest(runtime: RuntimeDep) -> Token:
    user, coins = User(), runtime.settings.welcome_coins
    async with runtime.db.transaction() as tx:
        await tx.add(user)
        await tx.add(Wallet(user_id=user.id, welcome_grant=coins, balance=coins))
        return Token(token=await issue_token(tx, user.id))
