from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Depends
from fastapi.security import HTTPAuthorizationCredentials
from pydantic import BaseModel, Field

from shoutan_common.errors import Unauthorized
from shoutan_common.messages import Text
from shoutan_common.tables.accounts import User
from shoutan_gateway.auth import accounts
from shoutan_gateway.auth.accounts import NewGuest, RecoveryCode, Token
from shoutan_gateway.auth.callers import bearer
from shoutan_gateway.auth.guards import UserId, public
from shoutan_gateway.auth.tokens import revoke_token
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.safety.rate_limits import GUESSES_BY_ADDRESS, LOGINS_BY_ADDRESS, limited

router = APIRouter(tags=["auth"])


class WeChatLogin(BaseModel):
    code: Text = Field(min_length=1, max_length=256, description="From `wx.login`.")


class Recovery(BaseModel):
    recovery_code: Text = Field(min_length=1, max_length=100)


class Account(BaseModel):
    id: UUID
    kind: Literal["wechat", "guest"]
    created_at: datetime


@router.post("/api/auth/wechat", dependencies=[public, limited(LOGINS_BY_ADDRESS)])
async def log_in_with_wechat(runtime: RuntimeDep, login: WeChatLogin) -> Token:
    return await accounts.log_in_with_wechat(runtime, login.code)


@router.post("/api/auth/guest", dependencies=[public, limited(LOGINS_BY_ADDRESS)])
async def log_in_as_guest(runtime: RuntimeDep) -> NewGuest:
    return await accounts.welcome_guest(runtime)


@router.post("/api/auth/recover", dependencies=[public, limited(GUESSES_BY_ADDRESS)])
async def log_in_on_new_device(db: Db, recovery: Recovery) -> Token:
    return await accounts.recover_guest(db, recovery.recovery_code)


@router.post("/api/auth/logout", status_code=204)
async def log_out(db: Db, _: UserId, sent: Annotated[HTTPAuthorizationCredentials, Depends(bearer)]) -> None:
    await revoke_token(db, sent.credentials)


@router.get("/api/account")
async def show_account(db: Db, user_id: UserId) -> Account:
    if user := await db.find(User, User.id == user_id):
        return Account(id=user.id, kind="wechat" if user.openid else "guest", created_at=user.created_at)
    raise Unauthorized("这个账号已经注销了。")


@router.post("/api/account/recovery-code")
async def replace_recovery_code(db: Db, user_id: UserId) -> RecoveryCode:
    """The old code stops working."""
    return await accounts.replace_recovery_code(db, user_id)


@router.delete("/api/account", status_code=204)
async def delete_account(db: Db, user_id: UserId) -> None:
    """Deletes the account and all that it wrote. Its coins are lost."""
    await accounts.delete_account(db, user_id)
