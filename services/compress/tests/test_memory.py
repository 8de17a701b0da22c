import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from shoutan_common.tables.billing import CostRecord
from shoutan_common.tables.chat import Conversation, Turn
from shoutan_compress.summaries import INSTRUCTIONS, plain_summary, within_limit
from shoutan_testing.assistant import Visit
from shoutan_testing.client import eventually
from shoutan_testing.model import Refuse, Say


def is_summary(request):
    return request["messages"][0]["content"] == INSTRUCTIONS


async def settled(runtime):
    return await eventually(lambda: runtime.db.find(Conversation, Conversation.compressing == False))  # noqa: E712


@pytest.mark.parametrize("with_model", [True, False])
async def test_after_sixty_turns_the_child_is_still_known(system, model, runtime, with_model, monkeypatch):
    monkeypatch.setenv("SHOUTAN_RATE_LIMITS", "off")
    settings = model.settings if with_model else {}
    visit = await Visit.begin(system, "chat", "compress", **settings)
    model.respond = lambda body: Say(f"{'摘要' if is_summary(body) else '回答'}<{len(model.requests)}>")
    questions = [
        "我家孩子叫林知远",
        *(f"陈思齐几分（{n}）" if n % 9 == 0 else f"几点颁奖（{n}）" for n in range(59)),
    ]
    replies = [(await visit.ask(question)).text for question in questions]
    conversation = await settled(runtime)

    answer = await visit.ask("他下一轮对谁")
    assert [card["name"] for card in answer.all("card")] == ["林知远"]
    assert 51 <= conversation.cursor <= 57
    assert len(conversation.summary) <= 500
    if not with_model:
        assert "陈语桐" in answer.text
        assert "我家孩子叫林知远" in conversation.summary
        return
    system_prompt, *window, _ = [each for each in model.requests if not is_summary(each)][-1]["messages"]
    assert conversation.summary.replace("<", "＜") in system_prompt["content"]
    assert len(window) <= 20
    read = str([window, *filter(is_summary, model.requests)]).replace("＜", "<")
    assert [message for message in questions + replies if read.count(message) != 1] == []


async def test_a_long_prompt_is_folded_early_at_the_systems_cost(system, model, runtime):
    visit = await Visit.begin(system, "chat", "compress", "billing", **model.settings)
    model.script(*["好"] * 4, Say("好", usage=(16_384, 1)), "孩子是林知远。")
    for _ in range(5):
        await visit.ask()
    conversation = await settled(runtime)
    assert (conversation.cursor, conversation.summary) == (2, "孩子是林知远。")
    assert (
        await eventually(lambda: runtime.db.find(CostRecord, CostRecord.agent == "summary"))
    ).user_id is None


async def test_a_slow_summary_blocks_no_turn_and_runs_alone(system, model, runtime):
    visit = await Visit.begin(system, "chat", **model.settings)
    model.respond = lambda body: Say("摘要" if is_summary(body) else "好")
    for _ in range(12):
        assert (await visit.ask()).text == "好"
    assert len(model.requests[-1]["messages"]) == 1 + 20 + 1
    await system.start("compress")
    assert (await settled(runtime)).cursor == 9
    assert len(list(filter(is_summary, model.requests))) == 1


async def test_after_a_failed_summary_the_next_turn_tries_again(system, model, runtime):
    visit = await Visit.begin(system, "chat", "compress", **model.settings)
    model.script(*["好"] * 7, Refuse(500), "好", "摘要")
    for _ in range(7):
        await visit.ask()
    assert (await settled(runtime)).cursor == 0
    await visit.ask()
    assert (await settled(runtime)).cursor == 5


async def test_turns_that_the_provider_refuses_are_folded_plainly(system, model, runtime):
    visit = await Visit.begin(system, "chat", "compress", **model.settings)
    model.script(*["好"] * 7, Refuse(400, {"message": "Content Exists Risk"}))
    for _ in range(7):
        await visit.ask()
    assert (await settled(runtime)).summary == "用户：林知远下一轮对谁"


async def test_a_spent_budget_leaves_no_failed_jobs(system, model, runtime):
    visit = await Visit.begin(system, "chat", "compress", **model.settings, daily_budget_yuan=0)
    for _ in range(7):
        await visit.ask()
    ended = text("SELECT status FROM jobs WHERE subject = 'jobs.compress' AND ended_at IS NOT NULL")
    assert await eventually(lambda: runtime.db.value(ended)) == "done"
    assert (await settled(runtime)).cursor == 0


@given(st.text(max_size=900), st.lists(st.text(min_size=1, max_size=200), max_size=30))
def test_no_summary_is_too_long(summary, questions):
    summary = within_limit(summary * 3)
    assert len(summary) <= 500
    assert len(plain_summary(summary, [Turn(question=question) for question in questions])) <= 500
