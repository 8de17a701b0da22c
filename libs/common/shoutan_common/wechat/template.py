"""The subscribe-message template that the mini-program's owner picked, and how its keys are filled."""

import re
from typing import Literal, NamedTuple

from pydantic import field_validator

from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.settings import EnvironmentSettings
from shoutan_common.wechat.client import Json, wechat_of

LENGTHS = {"thing": 20, "name": 10, "phrase": 5, "number": 32, "character_string": 32, "time": 32, "date": 32}
KEY = re.compile(rf"({'|'.join(LENGTHS)})\d+")


class Facts(NamedTuple):
    """What a key's text may name in braces."""

    tournament: str
    group: str
    player: str
    round: int
    board: int  # 0 where there is none.
    seat: str  # "第3台 执黑"
    opponent: str
    time: str


class Template(EnvironmentSettings):
    wechat_template_id: str | None = None
    wechat_template_data: dict[str, str] = {
        "thing1": "{player}",
        "thing2": "第{round}轮 {seat}",
        "thing3": "{opponent}",
    }
    wechat_player_page: str = "pages/player/player"
    wechat_app_state: Literal["developer", "trial", "formal"] = "formal"

    @field_validator("wechat_template_data")
    @classmethod
    def _can_be_filled(cls, data: dict[str, str]) -> dict[str, str]:
        for key, text in data.items():
            if not KEY.fullmatch(key):
                raise ValueError(f"a key is a number after one of: {', '.join(LENGTHS)}")
            if re.search("[{}]", re.sub(rf"\{{({'|'.join(Facts._fields)})\}}", "", text)):
                raise ValueError(f"braces may hold one of: {', '.join(Facts._fields)}")
        return data

    def message(self, facts: Facts, page_query: str) -> Json:
        """All of the request but `touser`."""
        return {
            "template_id": self.wechat_template_id,
            "page": f"{self.wechat_player_page}?{page_query}",
            "miniprogram_state": self.wechat_app_state,
            "data": {
                key: {"value": _fit(text.format_map(facts._asdict()), LENGTHS[key.rstrip("0123456789")])}
                for key, text in self.wechat_template_data.items()
            },
        }


def _fit(text: str, length: int) -> str:
    """WeChat refuses the whole message over one value that is empty, too long or broken across lines."""
    text = " ".join("".join(each if each.isprintable() else " " for each in text).split()) or "-"
    return text if len(text) <= length else text[: length - 1] + "…"


@once_per_runtime
def template_of(runtime: Runtime) -> Template | None:
    """None unless both a mini-program and its template are configured."""
    template = Template.load()
    return template if template.wechat_template_id and wechat_of(runtime) else None
