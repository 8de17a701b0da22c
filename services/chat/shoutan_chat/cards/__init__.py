"""Facts as cards. The parent's screen, the prompt and the tools' replies are all made from these."""

from collections.abc import Sequence

from pydantic import Field

from shoutan_common.messages.answers import Card


class Fact(Card):
    text: str  # All of it in plain Chinese, so that a client need not know every kind.
    brief: str = Field(default="", exclude=True)  # The part of it that was asked for, if not all.


class Notice(Fact):
    """Why there is no fact to show, and what there is to choose from."""

    kind: str = "notice"


class Passage(Fact):
    kind: str = "passage"


def cut_note(shown: Sequence[object], whole: Sequence[object], unit: str) -> list[str]:
    return [f"共{len(whole)}{unit}，只列出其中{len(shown)}{unit}。"] if len(shown) < len(whole) else []
