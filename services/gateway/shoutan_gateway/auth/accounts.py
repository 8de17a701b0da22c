"""Users: how they come, come back and leave."""

import logging
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, update

from shoutan_common.coins import open_wallet
from shoutan_common.db import Database
from shoutan_common.errors import Conflict, Forbidden, ShoutanError, Unauthorized, Unavailable
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.settings import EnvironmentSettings
from shoutan_common.tables.accounts import Departure, User
from shoutan_common.wechat import WeChatError, wechat_of
from shoutan_gateway.auth.tokens import digest, issue_token
from shoutan_gateway.auth.typed_codes import code_hash, new_code

log = logging.getLogger(__name__)


class LoginSettings(EnvironmentSettings):
    guest_login: bool = True


class Token(BaseModel):
    token: str


class RecoveryCode(BaseModel):
    recovery_code: str


class NewGuest(Token, RecoveryCode):
    """Both are shown only this once."""


@once_per_runtime
def guests_allowed(runtime: Runtime) -> bool:
    return LoginSettings.load().guest_login


async def welcome_guest(runtime: Runtime) -> NewGuest:
    if not guests_allowed(runtime):
        raise Forbidden("游客登录已关闭，请在微信小程序里登录。")
    code = new_code()
    user = User(recovery_hash=code_hash(code))
    async with runtime.db.transaction() as tx:
        await tx.add(user)
        await open_wallet(tx, user.id, runtime.settings.welcome_coins)
        return NewGuest(token=await issue_token(tx, user.id), recovery_code=code)


async def recover_guest(db: Database, code: str) -> Token:
    user = await db.find(User, User.recovery_hash == code_hash(code))
    if user is None:
        raise Unauthorized("恢复码不对，请核对后再试。")
    return Token(token=await issue_token(db, user.id))


async def replace_recovery_code(db: Database, user_id: UUID) -> RecoveryCode:
    code = new_code()
    guest = update(User).where(col(User.id) == user_id, col(User.openid).is_(None))
    if not await db.execute(guest.values(recovery_hash=code_hash(code))):
        raise Conflict("微信用户不需要恢复码，换设备后用微信登录即可。")
    return RecoveryCode(recovery_code=code)


async def log_in_with_wechat(runtime: Runtime, code: str) -> Token:
    wechat = wechat_of(runtime)
    if wechat is None:
        raise Forbidden("这个服务器没有开通微信登录。")
    try:
        newcomer = User(openid=(openid := await wechat.openid_for(code)))
    except WeChatError as error:
        log.warning("WeChat login failed", extra={"cause": str(error)})
        raise _explain(error) from None

    # An update that changes nothing returns the row that is there, even one being written at this moment.
    upsert = (
        insert(User)
        .values(newcomer.model_dump())
        .on_conflict_do_update(index_elements=["openid"], set_={"openid": openid})
    )
    async with runtime.db.transaction() as tx:
        user_id = await tx.value(upsert.returning(col(User.id)))
        if user_id == newcomer.id:
            was_here = await tx.find(Departure, Departure.openid_hash == digest(openid))
            await open_wallet(tx, user_id, 0 if was_here else runtime.settings.welcome_coins)
        return Token(token=await issue_token(tx, user_id))


def _explain(error: WeChatError) -> ShoutanError:
    if error.code == 40226:
        return Forbidden("微信认为这个账号存在风险，暂时不能登录。")
    if error.kind == "bad_request":
        return Unauthorized("微信登录凭证无效或已过期，请重新登录。")
    if error.kind == "credentials":
        return Unavailable("服务器的微信配置有误，请管理员检查 AppID、AppSecret 和 IP 白名单。")
    return Unavailable("微信暂时没有响应，请稍后再试。")


async def delete_account(db: Database, user_id: UUID) -> None:
    """All that the user wrote cascades from their row. The ledger keeps amounts under an id now unknown."""
    async with db.transaction() as tx:
        if openid := await tx.value(delete(User).where(col(User.id) == user_id).returning(col(User.openid))):
            await tx.execute(insert(Departure).values(openid_hash=digest(openid)).on_conflict_do_nothing())
