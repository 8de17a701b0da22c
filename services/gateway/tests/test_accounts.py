import asyncio
import logging

import pytest
from sqlalchemy import text

from shoutan_common.errors import SetupError
from shoutan_testing.wechat import APP_SECRET


@pytest.fixture
async def stranger(wechat, system):
    await system.start("gateway")
    return await system.client()


async def log_in(system, stranger, code):
    return await system.client((await stranger.ok("POST", "/api/auth/wechat", json={"code": code}))["token"])


async def test_one_wechat_user_is_one_account_with_one_grant(system, wechat, stranger):
    phones = await asyncio.gather(*(log_in(system, stranger, wechat.login("parent")) for _ in range(8)))
    other = await log_in(system, stranger, wechat.login("coach"))

    accounts = [await phone.ok("GET", "/api/account") for phone in (*phones, other)]
    assert len({account["id"] for account in accounts}) == 2
    assert accounts[0]["kind"] == "wechat"
    assert (await phones[0].ok("GET", "/api/wallet"))["balance"] == 100
    assert (await other.post("/api/account/recovery-code")).status_code == 409


async def test_a_failed_wechat_login_says_why_and_leaks_nothing(system, wechat, stranger, caplog):
    caplog.set_level(logging.DEBUG)
    used, old = wechat.login("parent"), wechat.login("parent")
    await log_in(system, stranger, used)
    wechat.skip(301)
    wechat.blocked.add("spammer")
    replies = [
        await stranger.post("/api/auth/wechat", json={"code": code})
        for code in ("made&up=1", used, old, wechat.login("spammer"))
    ]
    for failures in ([-1], ["hang_up"] * 2, [40125]):
        wechat.failures = failures
        replies.append(await stranger.post("/api/auth/wechat", json={"code": wechat.login("parent")}))

    assert [reply.status_code for reply in replies] == [401, 401, 401, 403, 503, 503, 503]
    assert "AppSecret" in replies[-1].json()["detail"]
    assert APP_SECRET not in str([vars(record) for record in caplog.records] + [r.text for r in replies])


async def test_a_guest_comes_back_with_the_code_as_people_type_it(system, stranger):
    guest = await stranger.ok("POST", "/api/auth/guest")
    phone = await system.client(guest["token"])

    def recover(code):
        return stranger.post("/api/auth/recover", json={"recovery_code": code})

    typed = guest["recovery_code"].lower().replace("-", "\u3000").replace("0", "Ｏ").replace("1", "l")
    tablet = await system.client((await recover(typed)).json()["token"])
    assert await tablet.ok("GET", "/api/account") == await phone.ok("GET", "/api/account")

    new = (await phone.ok("POST", "/api/account/recovery-code"))["recovery_code"]
    assert [(await recover(code)).status_code for code in (typed, "----", new)] == [401, 401, 200]


async def test_a_token_ends_with_logout_or_with_age(system, stranger, runtime):
    leaving, staying = await system.guest(), await system.guest()
    await leaving.ok("POST", "/api/auth/logout")
    assert [(await user.get("/api/account")).status_code for user in (leaving, staying)] == [401, 200]

    await runtime.db.execute(text("UPDATE logins SET expires_at = now()"))
    assert (await staying.get("/api/account")).status_code == 401


async def test_deleting_an_account_does_not_earn_a_second_grant(system, wechat, stranger):
    parent = await log_in(system, stranger, wechat.login("parent"))
    old = await parent.ok("GET", "/api/account")
    await parent.ok("DELETE", "/api/account")
    assert (await parent.get("/api/account")).status_code == 401

    again = await log_in(system, stranger, wechat.login("parent"))
    assert (await again.ok("GET", "/api/account"))["id"] != old["id"]
    assert (await again.ok("GET", "/api/wallet"))["balance"] == 0


async def test_logins_that_are_off_say_so(system, monkeypatch):
    monkeypatch.setenv("SHOUTAN_GUEST_LOGIN", "off")
    monkeypatch.setenv("SHOUTAN_AI_FILING", "网信算备0号")
    await system.start("gateway")
    stranger = await system.client()

    assert (await stranger.post("/api/auth/guest")).status_code == 403
    assert (await stranger.post("/api/auth/wechat", json={"code": "x"})).status_code == 403
    assert await stranger.ok("GET", "/api/status") == {
        "chat_enabled": True,
        "guest_login": False,
        "wechat_login": False,
        "ai_label": "内容由AI生成",
        "ai_filing": "网信算备0号",
    }


async def test_half_a_wechat_setting_stops_the_start(system, monkeypatch):
    monkeypatch.setenv("SHOUTAN_WECHAT_APP_ID", "wx1")
    with pytest.raises(SetupError, match="SHOUTAN_WECHAT_APP_SECRET"):
        await system.start("gateway")
