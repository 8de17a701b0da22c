"""Moderation, the switch, the label and deletion, as users of the assistant and of the tutor meet them."""

import asyncio
from dataclasses import dataclass
from typing import Any

import pytest
from sqlalchemy import text
from sqlmodel import SQLModel

from shoutan_common.moderation import AI_LABEL, RiskyOutput
from shoutan_common.tables import billing
from shoutan_testing.client import Answer, eventually
from shoutan_testing.model import Say

LISTED, FLAGGED = "赌博网站", "违禁的词句"


@dataclass
class Asker:
    client: Any
    path: str

    def post(self, content):
        return self.client.post(self.path, json={"content": content})

    async def ask(self, content):
        async with self.client.stream("POST", self.path, json={"content": content}) as response:
            return await Answer.read(response)

    async def balance(self):
        return (await self.client.ok("GET", "/api/wallet"))["balance"]


@pytest.fixture(params=["chat", "tutor"])
async def parent(request, wechat, system, model):
    await system.start("gateway", "billing", request.param, **model.settings)
    admin = await system.admin()
    await admin.ok("PUT", "/api/admin/words", json={"risky": [LISTED]})
    wechat.verdicts[FLAGGED] = "risky"
    login = await admin.ok("POST", "/api/auth/wechat", json={"code": wechat.login("parent-openid")})
    client = await system.client(login["token"])
    if request.param == "tutor":
        return Asker(client, "/api/ai/chat")
    conversation = await client.open_conversation(await admin.create_tournament())
    return Asker(client, f"/api/conversations/{conversation}/messages")


async def tables_with(db, secret):
    """Searches every column of every table, for the text and for its bytes."""
    patterns = {"text": f"%{secret}%", "bytes": f"%{secret.encode().hex()}%"}
    query = "SELECT 1 FROM {} t WHERE t::text LIKE :text OR t::text LIKE :bytes"
    return {name for name in SQLModel.metadata.tables if await db.value(text(query.format(name)), patterns)}


async def test_risky_text_is_stopped_both_ways(parent, model, runtime):
    for phrase in (LISTED, FLAGGED):
        assert (await parent.post(f"悄悄问：{phrase}在哪")).status_code == 422
    assert await tables_with(runtime.db, "悄悄问") == set()
    assert (model.requests, await parent.balance()) == ([], 100)

    for phrase in (LISTED, FLAGGED):
        model.script(Say(["棋" * 40, phrase[:2], phrase[2:], "棋" * 80], gap=0.15))
        answer = await parent.ask("什么是打劫")
        assert set("".join(delta["text"] for delta in answer.all("delta"))) == {"棋"}
        assert answer.all("replace") == [{"text": str(RiskyOutput())}]
        assert answer.all("done")[0]["coins"] == 1
        assert await tables_with(runtime.db, phrase) - {"controls", "audit_log"} == {"moderation_log"}


async def test_the_switch_ends_a_running_answer_and_refuses_the_next(parent, model, system):
    admin = await system.admin()
    model.script(Say("想一想", then="stall"), "可以了")
    running = asyncio.create_task(parent.ask("什么是打劫"))
    await eventually(lambda: model.requests)

    await admin.ok("PUT", "/api/admin/ai-switch", json={"enabled": False})
    last = (await running)[-1]
    assert last.name == "error"
    assert "暂停" in last.data["message"]
    assert (await parent.post("什么是打劫")).status_code == 403
    assert not (await (await system.client()).ok("GET", "/api/status"))["chat_enabled"]

    await admin.ok("PUT", "/api/admin/ai-switch", json={"enabled": True})
    answer = await parent.ask("什么是打劫")
    assert (answer.text, answer[-1].data["ai_label"]) == ("可以了", AI_LABEL)


async def test_a_deleted_account_leaves_none_of_its_words(parent, model, runtime):
    model.respond = lambda body: Say("独一无二的回答")
    await parent.ask("独一无二的问题")
    traces = ["独一无二", "parent-openid"]
    assert all([await tables_with(runtime.db, trace) for trace in traces])

    await parent.client.ok("DELETE", "/api/account")
    assert [await tables_with(runtime.db, trace) for trace in traces] == [set(), set()]


def test_only_money_outlives_its_user():
    def keeps_user(table):
        column = table.columns.get("user_id")
        return column is not None and [key.ondelete for key in column.foreign_keys] != ["CASCADE"]

    billing_tables = {getattr(value, "__tablename__", None) for value in vars(billing).values()}
    kept = {name for name, table in SQLModel.metadata.tables.items() if keeps_user(table)}
    assert "ledger" in kept
    assert kept <= billing_tables
