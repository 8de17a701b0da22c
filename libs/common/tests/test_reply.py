import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoutan_common.llm.reply import Reply


def stream(*deltas, prefix="data: ", newline="\n"):
    lines = [prefix + json.dumps({"choices": [{"delta": delta}]}, ensure_ascii=False) for delta in deltas]
    return (newline * 2).join([": keep-alive", *lines, prefix + "[DONE]"]).encode()


def read(*pieces):
    reply = Reply()
    for piece in pieces:
        reply.feed(piece)
    reply.close()
    reply.check(output_cap=1_000)
    return reply


@given(
    st.lists(st.text("棋 a\n<>😀\u2028", max_size=5)),
    st.sampled_from(["", "<think>想一想</think>\n\n"]),
    st.sampled_from(["data: ", "data:"]),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(1, 40),
)
def test_text_survives_any_splitting(words, thought, prefix, newline, size):
    data = stream(*({"content": piece} for piece in [*thought, *words]), prefix=prefix, newline=newline)
    assert read(*(data[i : i + size] for i in range(0, len(data), size))).text == "".join(words).lstrip()


def call(name=None, arguments=None, **keys):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **keys}]}


@pytest.mark.parametrize(
    "deltas",
    [
        [
            call("a", '{"x"', index=0, id="1"),
            call("b", "", index=1, id="2"),
            call(None, ":1}", index=0, id=""),
        ],
        [call("a", '{"x":1}', index=0, id="1"), call("b", "", index=0, id="2"), {"tool_calls": []}],
        [call("a", '{"x"', index=1), call(None, ":1}", index=1), call("b", index=2)],
        [call("a", {"x": 1}), call("b", "")],
        [call("a", '{"x"', index=0), call("a", ":1}", index=0), call("b", "{}", index=0)],
    ],
)
def test_tool_calls_in_every_habit(deltas):
    calls = read(stream(*deltas)).tool_calls
    assert [(each.name, each.arguments) for each in calls] == [("a", '{"x":1}'), ("b", "{}")]
    assert len({each.id for each in calls}) == 2


def test_running_totals_of_usage_are_not_added_up():
    usages = [{"prompt_tokens": 9, "completion_tokens": n, "prompt_cache_hit_tokens": 4} for n in (1, 2, 3)]
    chunks = [{"choices": [{"delta": None, "finish_reason": "stop", "usage": usage}]} for usage in usages]
    usage = read(*(f"data: {json.dumps(chunk)}\n\n".encode() for chunk in chunks)).usage(0)
    assert (usage.prompt_tokens, usage.cached_tokens, usage.completion_tokens) == (9, 4, 3)


def test_a_server_that_does_not_stream():
    body = {"choices": [{"message": {"content": "好"}, "finish_reason": "stop"}]}
    assert read(b"\n\n", json.dumps(body, indent=1).encode()).text == "好"
