"""From a pairing sheet to a parent's answer, over HTTP."""

import pytest

from shoutan_common.tables.billing import CostRecord
from shoutan_common.tables.jobs import JobRow
from shoutan_testing.client import SAMPLES, eventually
from shoutan_testing.model import Refuse, Say

QUESTION = "吴阳宇下一轮对谁"


async def parent_at_round_three(system, **settings):
    await system.start("gateway", "extract", "chat", "billing", **settings)
    admin = await system.admin()
    tournament = await admin.create_tournament()
    assert (await admin.upload(tournament, SAMPLES / "event/round3.xlsx"))["status"] == "done"
    parent = await system.guest()
    return parent, await parent.open_conversation(tournament)


async def test_without_a_model_the_facts_are_free(system):
    parent, conversation = await parent_at_round_three(system)
    answer = await parent.ask(conversation, QUESTION)
    assert [(event.id, event.name) for event in answer] == [
        (1, "turn"),
        (2, "card"),
        (3, "delta"),
        (4, "timing"),
        (5, "done"),
    ]
    [card] = answer.all("card")
    assert (card["round"], card["board"], card["colour"], card["opponent"]) == (3, 5, "black", "陈航晨")
    for words in ("第3轮（", "公布）在第5台，执黑，对手是陈航晨", "第4轮尚未公布", "未启用 AI 模型"):
        assert words in answer.text
    assert answer[-1].data["coins"] == 0


async def test_with_a_model_its_words_stream_and_are_paid_for_once(system, model, runtime):
    parent, conversation = await parent_at_round_three(system, **model.settings)
    model.script(Say(["他", "对", "陈航晨。"], usage=(3_000, 500)))
    answer = await parent.ask(conversation, QUESTION)
    assert answer.text == "他对陈航晨。"
    assert "对手是陈航晨" in str(model.requests[0]["messages"])
    assert answer[-1].data.items() >= {"prompt_tokens": 3_000, "completion_tokens": 500, "coins": 2}.items()

    async def charged():
        wallet = await parent.ok("GET", "/api/wallet")
        return wallet["balance"] < 100 and wallet

    entries = [(entry["amount"], entry["turn_id"]) for entry in (await eventually(charged))["entries"]]
    assert entries == [(-2, answer[0].data["id"]), (100, None)]
    assert (await eventually(lambda: runtime.db.find(CostRecord))).completion_tokens == 500
    subjects = ("jobs.chat", "events.token_cost", "events.turn_ended")
    jobs = await runtime.db.find_all(JobRow, JobRow.subject.in_(subjects))
    assert (len(jobs), len({job.trace_id for job in jobs})) == (3, 1)


@pytest.mark.parametrize(
    ("changes", "why"),
    [({"llm_api_key": "wrong"}, "密钥无效"), ({}, "暂时不可用"), ({"welcome_coins": 0}, "金币")],
)
async def test_when_the_model_cannot_speak_the_facts_stand(system, model, changes, why):
    parent, conversation = await parent_at_round_three(system, **model.settings | changes)
    model.script(Refuse(500))
    answer = await parent.ask(conversation, QUESTION)
    assert "对手是陈航晨" in answer.text
    assert why in answer.text
    assert answer[-1].data["coins"] == 0


async def test_a_longer_name_is_not_taken_for_a_shorter_one(system):
    await system.start("gateway", "extract", "chat")
    admin, parent = await system.admin(), await system.guest()
    tournament = await admin.create_tournament()
    sheet = "台号,编号,姓名,编号,姓名\n1,1,吴明,2,吴明轩".encode()
    await admin.upload(tournament, ("sheet.csv", sheet), group="A组", round=1)
    answer = await parent.ask(await parent.open_conversation(tournament), "吴明轩对谁")
    assert [(card["name"], card["colour"]) for card in answer.all("card")] == [("吴明轩", None)]


async def test_a_file_that_is_no_spreadsheet_fails_with_its_cause(system):
    await system.start("gateway", "extract")
    admin = await system.admin()
    state = await admin.upload(await admin.create_tournament(), ("对阵.xlsx", bytes(range(256))))
    assert state["status"] == "failed"
    assert "“对阵.xlsx”不是能读取的表格" in state["error"]


async def test_refusals_are_problem_details(system):
    await system.start("gateway")
    admin, parent, other = await system.admin(), await system.guest(), await system.guest()
    draft, tournament = await admin.create_tournament(publish=False), await admin.create_tournament()
    messages = f"/api/conversations/{await parent.open_conversation(tournament)}/messages"
    too_big = {"files": {"file": ("a.xlsx", bytes(10 * 2**20 + 1))}, "data": {"tournament_id": draft}}
    for status, response in [
        (401, await parent.post("/api/admin/tournaments", json={"name": "赛"})),
        (404, await parent.post("/api/conversations", json={"tournament_id": draft})),
        (404, await other.post(messages, json={"content": "你好"})),
        (422, await parent.post(messages, json={"content": " "})),
        (422, await parent.post(messages, json={"content": "a\0"})),
        (413, await parent.post(messages, json={"content": "a" * 2**20})),
        (413, await admin.post("/api/admin/imports", **too_big)),
    ]:
        assert (response.status_code, response.headers["content-type"]) == (
            status,
            "application/problem+json",
        )
        assert not response.json()["detail"].isascii()
