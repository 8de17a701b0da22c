"""A reply, put together from the bytes of a stream, whichever provider's habits they show."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import orjson

from shoutan_common.llm.errors import ContentRefused, CutOff, ModelDown, ModelError, PromptTooLong, classify
from shoutan_common.llm.request import ChatMessage, estimate_tokens
from shoutan_common.messages.billing import Usage

THINK_OPEN, THINK_CLOSE = "<think>", "</think>"

_BAD_ENDINGS: dict[str, type[ModelError]] = {
    "length": CutOff,
    "content_filter": ContentRefused,
    "sensitive": ContentRefused,
    "model_context_window_exceeded": PromptTooLong,
}


@dataclass
class ToolCall:
    id: str
    index: int | None
    name: str = ""
    fragments: list[str] = field(default_factory=list)

    @property
    def arguments(self) -> str:
        return "".join(self.fragments) or "{}"

    def answer(self, content: str) -> ChatMessage:
        return {"role": "tool", "tool_call_id": self.id, "content": content}


class Reply:
    def __init__(self) -> None:
        self.text = ""
        self.reasoning = ""
        self.tool_calls: list[ToolCall] = []
        self.finish_reason: str | None = None
        self.began = False
        self.streamed = False
        self.ended = False
        self._usage: dict[str, Any] | None = None
        self._opening = ""  # Content held back while it may be a <think> block.
        self._taken = 0
        self._partial_line = b""
        self._other_lines: list[bytes] = []

    def feed(self, data: bytes) -> None:
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                self.streamed = True
                self._read(line[5:].strip())
            elif not self.began and not line.startswith((b":", b"event:", b"id:", b"retry:")):
                self._other_lines.append(line)

    def close(self) -> None:
        self.feed(b"\n")
        if not self.began:  # A plain JSON body: an error, or a server that does not stream.
            self._read(b"\n".join(self._other_lines).strip())
        if not self.text and not self._opening.startswith(THINK_OPEN):
            self.text = self._opening

    def take_new_text(self) -> str:
        new, self._taken = self.text[self._taken :], len(self.text)
        return new

    def check(self, output_cap: int) -> None:
        """Raise unless the model finished what it was saying."""
        reason = self.finish_reason or ("stop" if self.ended else "the stream broke off")
        if reason not in ("stop", "tool_calls"):
            raise _BAD_ENDINGS.get(reason, ModelDown)(reason)
        if self._usage and (self._usage.get("completion_tokens") or 0) >= output_cap:
            raise CutOff("the output reached the cap")

    def usage(self, estimated_prompt: int) -> Usage:
        if self._usage:
            prompt = self._usage.get("prompt_tokens_details") or {}
            completion = self._usage.get("completion_tokens_details") or {}
            cached = self._usage.get("prompt_cache_hit_tokens") or self._usage.get("cached_tokens")
            return Usage(
                prompt_tokens=self._usage.get("prompt_tokens") or 0,
                cached_tokens=prompt.get("cached_tokens") or cached or 0,
                completion_tokens=self._usage.get("completion_tokens") or 0,
                reasoning_tokens=completion.get("reasoning_tokens") or 0,
            )
        said = self.text + self.reasoning + "".join(call.arguments for call in self.tool_calls)
        return Usage(prompt_tokens=estimated_prompt, completion_tokens=estimate_tokens(said), estimated=True)

    def as_message(self) -> ChatMessage:
        message: ChatMessage = {
            "role": "assistant",
            "content": self.text,
            "reasoning_content": self.reasoning,
        }
        if self.tool_calls:
            message["tool_calls"] = [
                {
                    "id": call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": call.arguments},
                }
                for call in self.tool_calls
            ]
        return message

    def _read(self, data: bytes) -> None:
        if data == b"[DONE]":
            self.ended = True
        elif data:
            try:
                self._read_chunk(orjson.loads(data))
            except (ValueError, TypeError, AttributeError):
                raise ModelDown(f"not a chat completion: {data[:200]!r}") from None

    def _read_chunk(self, chunk: dict[str, Any]) -> None:
        if chunk.get("error"):
            raise classify(200, orjson.dumps(chunk["error"]).decode())
        self.began = True
        choice = (chunk.get("choices") or [{}])[0]
        # Usage may come many times, as running totals.
        if (usage := chunk.get("usage") or choice.get("usage")) and usage.get("prompt_tokens"):
            self._usage = usage
        self.finish_reason = choice.get("finish_reason") or self.finish_reason
        delta = choice.get("delta") or choice.get("message") or {}
        self.reasoning += delta.get("reasoning_content") or delta.get("reasoning") or ""
        if content := delta.get("content"):
            self._add_content(content.replace("\0", ""))
        for fragment in delta.get("tool_calls") or ():
            self._add_tool_fragment(fragment)

    def _add_content(self, content: str) -> None:
        if self.text:
            self.text += content
            return
        self._opening = (self._opening + content).lstrip()
        if self._opening.startswith(THINK_OPEN) and THINK_CLOSE in self._opening:
            thought, _, rest = self._opening.removeprefix(THINK_OPEN).partition(THINK_CLOSE)
            self.reasoning += thought
            self._opening = rest.lstrip()
        if not THINK_OPEN.startswith(self._opening[: len(THINK_OPEN)]):
            self.text = self._opening

    def _add_tool_fragment(self, fragment: dict[str, Any]) -> None:
        """Ids and indexes may each be missing or repeated, so a call is told by whichever it has."""
        call_id, index, function = fragment.get("id"), fragment.get("index"), fragment.get("function") or {}
        name, arguments = function.get("name"), function.get("arguments")
        if call_id:
            known = [call for call in self.tool_calls if call.id == call_id]
        else:
            known = [call for call in self.tool_calls if index in (None, call.index)]
            if known and name and known[-1].name and is_json("".join(known[-1].fragments)):
                known = []
        if not known:
            self.tool_calls.append(ToolCall(call_id or f"call_{uuid4().hex[:12]}", index))
        call = (known or self.tool_calls)[-1]
        call.name = name or call.name
        if arguments:
            call.fragments.append(
                arguments if isinstance(arguments, str) else orjson.dumps(arguments).decode()
            )


def is_json(text: str) -> bool:
    try:
        orjson.loads(text or "{}")
    except ValueError:
        return False
    return True
