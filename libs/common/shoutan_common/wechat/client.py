import asyncio
from contextlib import suppress
from typing import Any, Self

import orjson
from prometheus_client import Counter
from pydantic import Field, SecretStr, model_validator

from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.settings import HTTP_URL, EnvironmentSettings
from shoutan_common.wechat.errors import NO_ANSWER, STALE_TOKEN, WeChatError

CALLS = Counter("shoutan_wechat_calls", "Calls to WeChat, by how they ended", ["path", "outcome"])

TIMEOUT_SECONDS = 5
RENEWAL_SECONDS = 300  # In a token's last five minutes WeChat hands out the next one.

Json = dict[str, Any]


class WeChatSettings(EnvironmentSettings):
    wechat_app_id: str | None = None
    wechat_app_secret: SecretStr | None = None
    wechat_base_url: str = Field(default="https://api.weixin.qq.com", pattern=HTTP_URL)

    @model_validator(mode="after")
    def _app_is_whole(self) -> Self:
        if bool(self.wechat_app_id) != bool(self.wechat_app_secret):
            raise ValueError("Set both SHOUTAN_WECHAT_APP_ID and SHOUTAN_WECHAT_APP_SECRET, or neither.")
        return self


class WeChat:
    """Every failure is a `WeChatError`."""

    def __init__(self, runtime: Runtime, base_url: str, app_id: str, secret: str) -> None:
        import aiohttp  # A system without WeChat starts faster and smaller.
        from redis import RedisError

        self._http = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS))
        runtime.cleanup.push_async_callback(self._http.close)
        self._no_answer = (aiohttp.ClientError, TimeoutError, orjson.JSONDecodeError)
        self._base_url = base_url.rstrip("/")
        self._app = {"appid": app_id, "secret": secret}
        self._redis = runtime.redis
        self._redis_may_be_down = suppress(RedisError)  # Asking WeChat again gives the same token.
        self._token_key = f"wechat:token:{app_id}"
        self._renewing = asyncio.Lock()

    async def openid_for(self, code: str) -> str:
        """Spend a code from `wx.login`. The session key that comes with the openid is dropped."""
        query = self._app | {"js_code": code, "grant_type": "authorization_code"}
        return str((await self._request("/sns/jscode2session", query))["openid"])

    async def call(self, path: str, body: Json) -> Json:
        """POST with the access token, which is fetched again once if WeChat refuses it."""
        token = await self._shared_token() or await self._renew_token()
        try:
            return await self._request(path, {"access_token": token}, body)
        except WeChatError as error:
            if error.code not in STALE_TOKEN:
                raise
        return await self._request(path, {"access_token": await self._renew_token(stale=token)}, body)

    async def _shared_token(self) -> str | None:
        with self._redis_may_be_down:
            if isinstance(token := await self._redis.get(self._token_key), bytes):
                return token.decode()
        return None

    async def _renew_token(self, stale: str | None = None) -> str:
        """Never by force, which would kill the token that other processes hold."""
        async with self._renewing:
            if (token := await self._shared_token()) and token != stale:
                return token
            body = self._app | {"grant_type": "client_credential"}
            reply = await self._request("/cgi-bin/stable_token", {}, body)
            token, seconds = str(reply["access_token"]), max(reply["expires_in"] - RENEWAL_SECONDS, 1)
            with self._redis_may_be_down:
                await self._redis.set(self._token_key, token, ex=seconds)
            return token

    async def _request(self, path: str, query: dict[str, str], body: Json | None = None) -> Json:
        reply: Json = {"errcode": NO_ANSWER}
        with suppress(*self._no_answer):  # Their texts hold the URL, so they must not reach a traceback.
            async with self._http.request(
                "GET" if body is None else "POST",
                self._base_url + path,
                params=query,
                # orjson writes raw UTF-8. WeChat would let Chinese that is escaped pass unread.
                data=None if body is None else orjson.dumps(body),
                headers={"Content-Type": "application/json"},
                raise_for_status=True,
            ) as response:
                reply = orjson.loads(await response.read())
        error = WeChatError(reply["errcode"]) if reply.get("errcode") else None
        CALLS.labels(path, error.kind if error else "ok").inc()
        if error:
            raise error
        return reply


@once_per_runtime
def wechat_of(runtime: Runtime) -> WeChat | None:
    """None when no mini-program is configured."""
    settings = WeChatSettings.load()
    if not (settings.wechat_app_id and settings.wechat_app_secret):
        return None
    secret = settings.wechat_app_secret.get_secret_value()
    return WeChat(runtime, settings.wechat_base_url, settings.wechat_app_id, secret)
