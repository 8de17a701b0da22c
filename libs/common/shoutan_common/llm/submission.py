"""Structured output: the model calls a submit tool, and code checks what it hands in."""

from collections.abc import Callable, Sequence

from pydantic import ValidationError

from shoutan_common.llm.errors import CutOff
from shoutan_common.llm.reply import Reply, is_json
from shoutan_common.llm.request import ChatMessage
from shoutan_common.llm.tools import Arguments, describe_faults

TOOL_NAME = "submit"


class Rejected(Exception):
    """The message tells the model what to correct."""


def check_whole(reply: Reply) -> None:
    """A server may hide that it reached the cap; arguments that do not parse give it away."""
    if not all(is_json(call.arguments) for call in reply.tool_calls):
        raise CutOff("the arguments are not whole JSON")


def read(reply: Reply, schema: type[Arguments], check: Callable[[Arguments], Sequence[str]]) -> Arguments:
    if len(reply.tool_calls) > 1:
        raise Rejected("submit everything in one call")
    # A model that answers in text puts its JSON between the outermost braces, fenced or bare.
    text = reply.text
    source = reply.tool_calls[0].arguments if reply.tool_calls else text[text.find("{") : text.rfind("}") + 1]
    try:
        submitted = schema.model_validate_json(source)
    except ValidationError as error:
        raise Rejected(describe_faults(error)) from None
    if faults := check(submitted):
        raise Rejected("; ".join(faults[:20]))
    return submitted


def ask_again(reply: Reply, faults: str) -> list[ChatMessage]:
    complaint = f"Not accepted: {faults}. Submit it again, whole and corrected."
    answers = [call.answer(complaint) for call in reply.tool_calls]
    return [reply.as_message(), *(answers or [{"role": "user", "content": complaint}])]
