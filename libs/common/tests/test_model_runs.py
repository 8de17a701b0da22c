import asyncio
from dataclasses import replace
from decimal import Decimal

import pytest
from pydantic import BaseModel

from shoutan_common.llm import connection, errors
from shoutan_common.llm.agents import CHAT, DIGEST, PHOTO
from shoutan_common.llm.models import Models
from shoutan_common.llm.prices import price_of
from shoutan_common.llm.tools import Tool
from shoutan_common.messages.billing import Account
from shoutan_common.moderation.screen import Screen
from shoutan_common.moderation.words import WordList
from shoutan_common.settings import Settings
from shoutan_testing.model import KEY, Refuse, Say, ScriptedModel, submit
from shoutan_testing.providers import PROVIDERS

ASK = [{"role": "user", "content": "你好"}]


class Board(BaseModel):
    """Look up a board."""

    number: int


async def look_up(board):
    return f"第{board.number}台"


TOOLS = [Tool("board", Board, look_up)]


@pytest.fixture
def costs():
    return []


@pytest.fixture
async def start(costs):
    opened = []

    class ListMeter:
        async def admit(self, model):
            return price_of(model)

        async def report(self, cost, send):
            costs.append(cost)

    def start(model, agent=CHAT, **settings):
        opened.append(Models(Settings(**model.settings | settings), ListMeter()))
        return opened[-1].start(agent, Account())

    yield start
    for models in opened:
        await models.close()


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_each_provider_accepts_a_tool_loop_and_a_corrected_submission(provider, start, costs):
    with ScriptedModel(provider).running() as model:
        model.script(Say(calls=[("board", {"number": 3})], reasoning="想"), "在第3台")
        assert await start(model).converse(ASK, TOOLS) == "在第3台"
        assert model.requests[1]["messages"][-1]["content"] == "第3台"

        model.script(submit({"number": "三"}), submit({"number": 3}))
        assert await start(model, DIGEST).submit(ASK, Board) == Board(number=3)
    assert [(cost.usage.prompt_tokens, cost.usage.estimated) for cost in costs] == [(1_000, False)] * 4


@pytest.mark.parametrize("provider", ["deepseek", "glm", "qwen", "kimi"])
async def test_the_scripted_providers_refuse_another_dialect(provider, start):
    with ScriptedModel(provider).running() as model:
        model.script(submit({"number": 3}))
        with pytest.raises(errors.ModelError, match="拒绝"):
            await start(model, DIGEST, llm_provider="vllm").submit(ASK, Board)


@pytest.mark.parametrize("provider", ["vllm", "ollama", "llamacpp"])
async def test_a_model_without_tools_still_answers_and_submits(provider, start):
    with ScriptedModel(provider).running() as model:
        model.can_call_tools = False
        model.script("好", '给你：```json\n{"number": 3}\n```')
        assert await start(model).converse(ASK, TOOLS) == "好"
        assert await start(model, DIGEST).submit(ASK, Board) == Board(number=3)


async def test_the_first_text_is_sent_alone_and_the_rest_in_batches(model, start):
    pieces = []

    async def on_text(text):
        pieces.append(text)

    model.script(Say(["首", *"字" * 100], delay=0.05, gap=0.01))
    await start(model).converse(ASK, on_text=on_text)
    assert "".join(pieces) == "首" + "字" * 100
    assert 1 < len(pieces) < 50


async def test_batching_begins_only_once_moderation_has_let_a_word_through(model, start, monkeypatch):
    shown, shown_at_rests = [], []

    async def show(text):
        shown.append(text)

    monkeypatch.setattr(connection, "_until_next_tick", lambda: shown_at_rests.append(len(shown)) or 0.01)
    model.script(Say([*"赌棋不好", *"。" * 20], gap=0.02))
    await start(model).converse(ASK, on_text=Screen(show, WordList(["赌棋不行"]), None).write)
    assert min(shown_at_rests) == 1


async def test_the_last_call_has_no_tools(model, start):
    model.respond = lambda body: Say(calls=[("board", {"number": 1})]) if "tools" in body else Say("完")
    assert await start(model).converse(ASK, TOOLS) == "完"
    assert ["tools" in request for request in model.requests] == [True] * 4 + [False]


async def test_tools_run_in_parallel_and_never_raise_at_the_model(model, start):
    barrier = asyncio.Barrier(2)

    async def meet(board):
        await barrier.wait()
        return str(1 // board.number)

    calls = [("meet", {"number": 1}), ("meet", {"number": 0}), ("meet", "{broken"), ("nothing", {})]
    model.script(Say(calls=calls), "好")
    await start(model).converse(ASK, [Tool("meet", Board, meet)])
    replies = [message["content"][:4] for message in model.requests[1]["messages"][2:]]
    assert replies == ["1", "查询暂时", "参数有误", "没有这个"]


@pytest.mark.parametrize(
    ("reply", "error", "tokens"),
    [
        (Refuse(402), errors.OutOfCredit, 0),
        (Refuse(429, {"code": "1113", "message": "欠费"}), errors.OutOfCredit, 0),
        (Refuse(429, {"type": "exceeded_current_quota_error"}), errors.OutOfCredit, 0),
        (Refuse(429, {"code": "1302"}), errors.ModelDown, 0),
        (Refuse(500), errors.ModelDown, 0),
        (Refuse(200, {"code": "data_inspection_failed"}), errors.ContentRefused, 0),
        (Refuse(400, {"message": "maximum context length is 4096"}), errors.PromptTooLong, 0),
        (Say("一半", finish="length"), errors.CutOff, 100),
        (Say("一半", finish="sensitive"), errors.ContentRefused, 100),
        (Say("一半", finish="network_error"), errors.ModelDown, 100),
        (Say("一半", then="hang_up", gap=0.2), errors.ModelDown, 2),
        (Say("一半", then="stall"), errors.DeadlinePassed, 2),
        (Say(""), errors.ModelDown, 100),
    ],
)
async def test_each_failure_is_named_and_costed(model, start, costs, reply, error, tokens):
    model.script(reply)
    with pytest.raises(error):
        await start(model, replace(CHAT, deadline=2)).converse(ASK)
    assert [cost.usage.completion_tokens for cost in costs] == [tokens]


async def test_keep_alive_lines_count_as_silence(model, start):
    model.script(Say(then="stall"))
    with pytest.raises(errors.ModelDown):
        await start(model, replace(CHAT, silence=0.5)).converse(ASK)


async def test_retry_after_is_passed_on(model, start):
    model.script(Refuse(429, headers={"Retry-After": "7"}))
    with pytest.raises(errors.ModelDown) as raised:
        await start(model).converse(ASK)
    assert raised.value.retry_after == 7


async def test_a_wrong_key_is_named_but_not_logged(model, start, caplog):
    with pytest.raises(errors.KeyRejected):
        await start(model, llm_api_key="sk-wrong").converse(ASK)
    assert "SHOUTAN_LLM_API_KEY" in caplog.text
    assert "sk-wrong" not in caplog.records[-1].cause


@pytest.mark.parametrize(
    "reply", [submit('{"number": 1'), submit({"number": 1}, finish="length"), submit({}, usage=(10, 16_384))]
)
async def test_a_cut_off_submission_is_never_repaired(model, start, costs, reply):
    model.script(reply)
    with pytest.raises(errors.CutOff):
        await start(model, DIGEST).submit(ASK, Board)
    assert [cost.outcome for cost in costs] == ["cut_off"]


async def test_a_submission_gets_one_correction(model, start):
    model.respond = lambda body: submit({"number": 3})
    with pytest.raises(errors.InvalidSubmission):
        await start(model, DIGEST).submit(
            ASK, Board, check=lambda board: [f"{board.number} is not in the source"]
        )
    assert len(model.requests) == 2
    assert "3 is not in the source" in model.requests[1]["messages"][-1]["content"]


async def test_a_role_has_its_own_model_and_falls_back(model, start, costs):
    with ScriptedModel("deepseek").running() as spare:
        fallback = {"base_url": spare.url, "api_key": KEY, "model": "deepseek-flash"}
        model.script(Refuse(503))
        spare.script("备用")
        run = start(model, llm_roles={"chat": {"model": "own", "fallback": fallback}})
        assert await run.converse(ASK) == "备用"
    assert [(cost.model, cost.yuan) for cost in costs] == [("own", 0), ("deepseek-flash", Decimal("0.0028"))]


async def test_no_fallback_once_text_has_been_shown(model, start):
    model.script(Say("一半", finish="network_error"), "从头再来")
    with pytest.raises(errors.ModelDown):
        await start(model, llm_fallback={"model": "spare"}).converse(ASK, on_text=lambda _: asyncio.sleep(0))


async def test_the_main_key_and_this_machines_details_stay_home(model, start):
    with ScriptedModel().running() as other, pytest.raises(errors.KeyRejected):
        await start(model, llm_roles={"chat": {"base_url": other.url}}).converse(ASK)
    assert KEY not in other.headers[0]["Authorization"]
    assert not [name for name in other.headers[0] if "stainless" in name.lower()]


async def test_vision_needs_its_own_model(model, start):
    assert start(model, PHOTO) is None
