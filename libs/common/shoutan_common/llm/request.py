"""One request, and its body in a provider's dialect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from shoutan_common.llm.agents import Agent
from shoutan_common.llm.profiles import Profile

ChatMessage = dict[str, Any]

TOKENS_PER_PICTURE = 1_000


def estimate_tokens(text: str) -> int:
    """About three quarters of a token for a Chinese character, and a quarter for a Latin one."""
    return -(-len(text.encode()) // 4)


@dataclass(frozen=True)
class Request:
    agent: Agent
    messages: Sequence[ChatMessage]
    tools: Sequence[dict[str, Any]] = ()
    must_submit: bool = False  # The only tool is the submit tool, and the model should call it.

    def body(self, model: str, profile: Profile, use_tools: bool) -> dict[str, Any]:
        body = {
            "model": model,
            "messages": [_with_reasoning(message, profile.returns_reasoning) for message in self.messages],
            "max_tokens": self.agent.output_cap,
            "stream": True,
            **profile.extra_body,
        }
        if profile.stream_options:
            body["stream_options"] = {"include_usage": True}
        if profile.temperature and self.agent.temperature is not None:
            body["temperature"] = self.agent.temperature
        if self.tools and use_tools:
            body["tools"] = self.tools
            if self.must_submit and profile.force_tool:
                named = {"type": "function", "function": {"name": self.tools[0]["function"]["name"]}}
                body["tool_choice"] = named if profile.force_tool == "named" else "required"
        elif self.must_submit:
            schema = orjson.dumps(self.tools[0]["function"]["parameters"]).decode()
            ask = f"Reply with one JSON object and nothing else. Its schema: {schema}"
            body["messages"].append({"role": "user", "content": ask})
        return body

    def estimated_tokens(self) -> int:
        tokens = estimate_tokens(orjson.dumps(self.tools).decode()) if self.tools else 0
        for message in self.messages:
            content = message.get("content") or ""
            for part in [{"text": content}] if isinstance(content, str) else content:
                tokens += estimate_tokens(part["text"]) if "text" in part else TOKENS_PER_PICTURE
        return tokens


def _with_reasoning(message: ChatMessage, wanted: bool) -> ChatMessage:
    if wanted and message["role"] == "assistant":
        return {"reasoning_content": ""} | message
    return {key: value for key, value in message.items() if key != "reasoning_content"}
