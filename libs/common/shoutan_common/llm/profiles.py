"""What each provider wants in a request. Thinking is turned off, or down, wherever that is allowed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

from shoutan_common.settings import Provider


@dataclass(frozen=True)
class Profile:
    provider: Provider
    models: str = ""  # The provider's models that this row is for, as a pattern.
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    force_tool: Literal["named", "required"] | None = None
    temperature: bool = True
    stream_options: bool = True
    returns_reasoning: bool = False  # Assistant messages must carry their reasoning back.
    answers_in_reasoning: bool = False  # Some gateways leave the content empty.


_NO_THINKING = {"thinking": {"type": "disabled"}}
_NO_THINKING_TEMPLATE = {"chat_template_kwargs": {"enable_thinking": False}}

# The first row that matches wins.
PROFILES = (
    Profile("deepseek", extra_body=_NO_THINKING, force_tool="named"),
    Profile(
        "glm",
        models=r"glm-5\.3",
        extra_body={"reasoning_effort": "low"},
        stream_options=False,
        returns_reasoning=True,
        answers_in_reasoning=True,
    ),
    Profile("glm", extra_body=_NO_THINKING, stream_options=False),
    Profile("qwen", extra_body={"enable_thinking": False}, force_tool="named"),
    Profile("kimi", models=r"code|thinking", temperature=False, returns_reasoning=True),
    Profile("kimi", extra_body=_NO_THINKING, temperature=False, returns_reasoning=True),
    Profile("vllm", extra_body=_NO_THINKING_TEMPLATE, force_tool="named"),
    Profile("ollama", extra_body={"reasoning_effort": "none"}),
    Profile("llamacpp", extra_body=_NO_THINKING_TEMPLATE, force_tool="required"),
    Profile("generic"),
)

_HOSTS: dict[str, Provider] = {
    "deepseek.com": "deepseek",
    "bigmodel.cn": "glm",
    "z.ai": "glm",
    "aliyuncs.com": "qwen",
    "moonshot.cn": "kimi",
    "moonshot.ai": "kimi",
}
_OWNERS: dict[str, Provider] = {"vllm": "vllm", "llamacpp": "llamacpp", "library": "ollama"}
_FAMILIES: tuple[Provider, ...] = ("deepseek", "glm", "qwen", "kimi")


def provider_at(base_url: str) -> Provider | None:
    host = urlsplit(base_url).hostname or ""
    return _HOSTS.get(".".join(host.split(".")[-2:]))


def provider_behind(owners: set[str], model: str) -> Provider:
    """A local server names itself as its models' owner; a proxy is known only by the model's name."""
    by_owner = (provider for owner, provider in _OWNERS.items() if owner in owners)
    by_name = (family for family in _FAMILIES if model.lower().startswith(family))
    return next(by_owner, None) or next(by_name, "generic")


def profile_for(provider: Provider, model: str) -> Profile:
    return next(row for row in PROFILES if row.provider == provider and re.search(row.models, model.lower()))
