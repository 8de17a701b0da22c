"""Who is calling. Routes name one of these as a dependency."""

import secrets
from typing import Annotated
from uuid import UUID

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from shoutan_common.errors import Unauthorized
from shoutan_gateway.auth.tokens import digest, owner_of
from shoutan_gateway.dependencies import Db, RuntimeDep

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _user_id(db: Db, bearer: Bearer) -> UUID:
    if bearer and (user_id := await owner_of(db, bearer.credentials)):
        return user_id
    raise Unauthorized("请先登录。")


async def _admin(runtime: RuntimeDep, bearer: Bearer) -> None:
    token = runtime.settings.admin_token
    if not (
        token
        and bearer
        and secrets.compare_digest(digest(bearer.credentials), digest(token.get_secret_value()))
    ):
        raise Unauthorized("需要管理员令牌。")


UserId = Annotated[UUID, Depends(_user_id)]
admin_only = Depends(_admin)
