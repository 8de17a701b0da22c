import asyncio
from unittest.mock import Mock
from uuid import uuid4

import pytest
from prometheus_client import REGISTRY
from sqlalchemy import text

from shoutan_common.llm.errors import ContentRefused, ModelDown
from shoutan_common.moderation import (
    AiSwitchedOff,
    RiskyInput,
    RiskyOutput,
    check_input,
    check_output,
    controls,
    screen_output,
    sec_check,
)
from shoutan_common.moderation.controls import controls_of
from shoutan_common.runtime import open_runtime
from shoutan_common.tables.accounts import User
from shoutan_common.tables.safety import ControlsRow, ModerationEntry

BANNED = "违禁的词句"


class Shown(list):
    async def __call__(self, text):
        self.append(text)


@pytest.fixture
async def parent(wechat, runtime):
    wechat.login("parent")
    wechat.verdicts = {BANNED: "risky", "广告": "review"}
    await (await controls_of(runtime)).change(risky_words=["赌博"], review_words=["代下"])
    user = User(openid="parent")
    await runtime.db.add(user)
    return user.id


@pytest.fixture
async def guest(runtime, parent):
    user = User()
    await runtime.db.add(user)
    return user.id


async def logged(runtime):
    entries = await runtime.db.find_all(ModerationEntry, order_by=ModerationEntry.created_at)
    return [(entry.direction, entry.verdict, entry.reason, entry.text) for entry in entries]


async def speak(runtime, user, shown, chunks, then=None):
    async with screen_output(runtime, user, uuid4(), shown) as screen:
        for chunk in chunks:
            await screen.write(chunk)
        if then:
            raise then


async def test_three_verdicts_for_input(runtime, wechat, parent, guest):
    for fine in ("下一轮对谁", " ", "找人代下", "一条广告"):
        await check_input(runtime, parent, fine)
    await check_input(runtime, guest, BANNED)
    for user, risky in ((guest, "赌博"), (parent, "赌博"), (parent, "棋" * 2_498 + BANNED + "棋" * 1_000)):
        with pytest.raises(RiskyInput):
            await check_input(runtime, user, risky)

    assert await logged(runtime) == [
        ("input", "review", "word_list", "找人代下"),
        ("input", "review", "wechat", "一条广告"),
        ("input", "risky", "word_list", None),
        ("input", "risky", "word_list", None),
        ("input", "risky", "wechat", None),
    ]


async def test_what_wechat_could_not_check_passes_and_is_counted_by_cause(
    runtime, wechat, parent, monkeypatch
):
    causes = ["outage", "outage", "bad_request", "quota", "user_away", "slow"]

    def counts():
        labels = {"direction": "input", "verdict": "not_checked"}
        name = "shoutan_moderated_texts_total"
        return [REGISTRY.get_sample_value(name, labels | {"reason": cause}) or 0 for cause in causes]

    before = counts()
    await check_input(runtime, parent, "你好")
    wechat.failures = [-1, "hang_up", 40003]
    for _ in range(3):
        await check_input(runtime, parent, BANNED)
    wechat.daily_checks = 1
    await check_input(runtime, parent, BANNED)
    wechat.skip(7_201)
    await check_input(runtime, parent, BANNED)
    monkeypatch.setattr(sec_check, "PATIENCE_SECONDS", 0.05)
    wechat.delay = 30
    await check_input(runtime, parent, BANNED)

    assert await logged(runtime) == [("input", "not_checked", cause, None) for cause in causes]
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [2, 2, 1, 1, 1, 1]


async def test_nothing_is_shown_before_wechat_has_judged_it(runtime, wechat, parent):
    answer = "".join(chr(0x4E00 + index) for index in range(4_000))
    shown = []

    async def show(text):
        assert set(text) <= set("".join(wechat.checked))
        shown.append(text)

    await speak(runtime, parent, show, [*answer[:1_000], answer[1_000:]])

    assert "".join(shown) == answer
    assert len(wechat.checked[0]) == 32
    assert len(wechat.checked) == 6
    assert await logged(runtime) == []


async def test_no_part_of_a_risky_phrase_is_shown_wherever_it_falls(runtime, parent):
    for position in (0, *range(26, 34), *range(90, 98), 150):
        shown = Shown()
        with pytest.raises(RiskyOutput):
            await speak(runtime, parent, shown, "棋" * position + BANNED + "棋" * 9)
        assert set("".join(shown)) <= {"棋"}
    assert {entry[:3] for entry in await logged(runtime)} == {("output", "risky", "wechat")}


async def test_output_is_kept_for_audit_once(runtime, guest):
    await speak(runtime, guest, Shown(), ["不能代", "下，", "不能代下"])
    with pytest.raises(RiskyOutput):
        await check_output(runtime, guest, "去赌博")
    assert await logged(runtime) == [
        ("output", "review", "word_list", "不能代下，不能代下"),
        ("output", "risky", "word_list", "去赌博"),
    ]


@pytest.mark.parametrize(("error", "expected"), [(ModelDown, ["别", "赌"]), (ContentRefused, ["别"])])
async def test_held_text_survives_a_failure_but_not_the_providers_refusal(runtime, guest, error, expected):
    shown = Shown()
    with pytest.raises(error):
        await speak(runtime, guest, shown, ["别赌"], then=error())
    assert shown == expected


@pytest.mark.parametrize("how", ["announced", "in SQL"])
async def test_the_switch_interrupts_a_silent_model_in_another_process(
    runtime, settings, guest, how, monkeypatch
):
    monkeypatch.setattr(controls, "POLL_SECONDS", 600 if how == "announced" else 0.05)

    async def wait_for_the_model(worker):
        async with screen_output(worker, guest, uuid4(), Shown()):
            await worker.bus.nats.flush()
            if how == "announced":
                await (await controls_of(runtime)).change(ai_enabled=False)
            else:
                await runtime.db.execute(text("UPDATE controls SET ai_enabled = false"))
            await asyncio.sleep(30)

    async with open_runtime(settings) as worker:
        with pytest.raises(AiSwitchedOff):
            await wait_for_the_model(worker)
        with pytest.raises(AiSwitchedOff):
            await speak(worker, guest, Shown(), [])


async def test_a_clean_turn_without_wechat_costs_no_query(runtime, monkeypatch):
    monkeypatch.setattr(controls, "POLL_SECONDS", 600)
    await runtime.db.add(ControlsRow(risky_words=["赌博"]))
    await controls_of(runtime)
    connect = Mock(wraps=runtime.db.pool.connection)
    monkeypatch.setattr(runtime.db.pool, "connection", connect)

    await check_input(runtime, uuid4(), "下一轮对谁")
    await speak(runtime, uuid4(), Shown(), "第三轮执黑")
    assert connect.call_count == 0
    await runtime.db.execute(text("SELECT 1"))
    assert connect.call_count == 1
