"""How each real provider behaves, written apart from the client's profiles so that it can check them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


def _thinking(body):
    return body.get("thinking", {}).get("type") != "disabled"


def _forced(body):
    return body.get("tool_choice") not in (None, "auto", "none")


def _lacks_reasoning(body, only_tool_calls=False):
    return any(
        "reasoning_content" not in message
        for message in body["messages"]
        if message["role"] == "assistant" and (message.get("tool_calls") or not only_tool_calls)
    )


def _deepseek(body):
    if _thinking(body) and _forced(body):
        yield {"message": "Thinking mode does not support this tool_choice"}
    if _thinking(body) and body.get("tools") and _lacks_reasoning(body):
        yield {"message": "reasoning_content must be passed back"}


def _glm(body):
    if _forced(body) or not 0 <= body.get("temperature", 1) <= 1:
        yield {"code": "1214", "message": "bad parameter"}
    if "5.3" in body["model"] and (not _thinking(body) or body.get("reasoning_effort") == "medium"):
        yield {"code": "1210", "message": "this model always thinks"}


def _qwen(body):
    if body.get("enable_thinking") is not False and _forced(body):
        yield {"code": "invalid_parameter_error", "message": "not required or object in thinking mode"}
    if body.get("tool_choice") == "required":
        yield {"code": "invalid_parameter_error", "message": "unknown tool_choice"}
    if any(message["role"] == "system" for message in body["messages"][1:]):
        yield {"code": "invalid_parameter_error", "message": "only the first message may be system"}


def _kimi(body):
    allowed = 1 if _thinking(body) else 0.6
    if body.get("temperature", allowed) != allowed:
        yield {"message": "invalid temperature"}
    if "code" in body["model"] and not _thinking(body):
        yield {"message": "thinking cannot be disabled"}
    if body.get("tool_choice") == "required" or (_thinking(body) and _forced(body)):
        yield {"message": "tool_choice is incompatible with thinking enabled"}
    if _thinking(body) and _lacks_reasoning(body, only_tool_calls=True):
        yield {"message": "reasoning_content is missing"}


def _ollama(body):
    parts = [part for m in body["messages"] if isinstance(m.get("content"), list) for part in m["content"]]
    if any(not part["image_url"]["url"].startswith("data:") for part in parts if "image_url" in part):
        yield {"message": "invalid image input"}


def _llamacpp(body):
    if any("parameters" not in tool["function"] for tool in body.get("tools", ())):
        yield {"message": "Failed to parse tools"}


def _any_provider(body):
    awaited = []
    for message in body["messages"]:
        if message["role"] == "tool" and message.get("tool_call_id") in awaited:
            awaited.remove(message["tool_call_id"])
        elif message["role"] == "tool" or awaited:
            yield {"message": "each tool call needs one tool message, straight after it"}
        awaited += [call["id"] for call in message.get("tool_calls", ())]
    if awaited or (_forced(body) and not body.get("tools")):
        yield {"message": "a tool call is unanswered, or tool_choice came without tools"}


@dataclass(frozen=True)
class Provider:
    model: str
    own_refusals: Callable = lambda body: ()
    owner: str = "organization"
    usage: Literal["finishing_chunk", "opt_in"] = "opt_in"
    reasoning_field: str = "reasoning_content"
    no_tools: tuple[int, str] = (400, "Function calling is not enabled")

    def refusal(self, body):
        return next(iter([*_any_provider(body), *self.own_refusals(body)]), None)


PROVIDERS = {
    "generic": Provider("scripted"),
    "deepseek": Provider("deepseek-flash", _deepseek, usage="finishing_chunk"),
    "glm": Provider("glm-5.3-flash", _glm, usage="finishing_chunk"),
    "qwen": Provider("qwen3.8-flash", _qwen),
    "kimi": Provider("kimi-k2.6", _kimi),
    "kimi-code": Provider("kimi-k2.7-code", _kimi),
    "vllm": Provider(
        "qwen3-32b",
        owner="vllm",
        reasoning_field="reasoning",
        no_tools=(400, '"auto" tool choice requires --enable-auto-tool-choice'),
    ),
    "ollama": Provider(
        "qwen3:8b",
        _ollama,
        "library",
        reasoning_field="reasoning",
        no_tools=(400, "it does not support tools"),
    ),
    "llamacpp": Provider(
        "model.gguf", _llamacpp, "llamacpp", no_tools=(500, "tools param requires --jinja flag")
    ),
}
