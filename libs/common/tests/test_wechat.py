import asyncio
import traceback

import pytest

from shoutan_common.runtime import open_runtime
from shoutan_common.wechat import WeChatError, wechat_of
from shoutan_testing.wechat import APP_SECRET

SEND = "/cgi-bin/message/subscribe/send"


def check(runtime):
    body = {"content": "下一轮", "version": 2, "scene": 2, "openid": "parent"}
    return wechat_of(runtime).call("/wxa/msg_sec_check", body)


async def test_processes_share_one_token_and_renew_it_without_force(wechat, runtime, settings):
    wechat.login("parent")
    async with open_runtime(settings) as other:
        await asyncio.gather(*(check(runtime) for _ in range(10)))
        await check(other)
        assert len(wechat.token_requests) == 1

        wechat.revoke_tokens()
        await asyncio.gather(*(check(other) for _ in range(10)))
        wechat.skip(7_201)
        wechat.login("parent")
        await check(runtime)

    assert len(wechat.checked) == 22
    assert [request.get("force_refresh") for request in wechat.token_requests] == [None] * 3
    [key] = await runtime.redis.keys("wechat:*")
    assert 0 < await runtime.redis.ttl(key) <= 6_900


async def test_a_refused_token_is_fetched_again_only_once(wechat, runtime):
    wechat.login("parent")
    wechat.failures = [None, 40001, None, 40001]
    with pytest.raises(WeChatError, match="credentials"):
        await check(runtime)
    assert len(wechat.token_requests) == 2


async def test_an_error_holds_no_secret(wechat, runtime):
    wechat.failures = ["hang_up"] * 2
    with pytest.raises(WeChatError, match="outage") as caught:
        await wechat_of(runtime).openid_for("code")
    assert caught.value.__context__ is None
    assert APP_SECRET not in "".join(traceback.format_exception(caught.value))


async def test_a_subscribe_message_needs_a_grant_and_values_that_fit(wechat, runtime):
    wechat.login("parent")
    wechat.templates["round"] = ["thing1"]
    wechat.grants["parent", "round"] = 1

    async def send(value):
        body = {"touser": "parent", "template_id": "round", "data": {"thing1": {"value": value}}}
        try:
            return (await wechat_of(runtime).call(SEND, body))["errcode"]
        except WeChatError as error:
            return error.code

    assert [await send(value) for value in ("棋" * 21, "两\n行", "第3轮", "第4轮")] == [
        47003,
        47003,
        0,
        43101,
    ]
