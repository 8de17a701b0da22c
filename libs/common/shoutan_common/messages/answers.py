"""The events of a streamed answer, as clients see them."""

from typing import ClassVar
from uuid import UUID

from pydantic import BaseModel


class AnswerEvent(BaseModel):
    event: ClassVar[str]


class TurnOpened(AnswerEvent):
    event = "turn"
    id: UUID


class Card(AnswerEvent):
    """Facts from the database. Each kind of card is a subclass."""

    event = "card"
    kind: str


class Delta(AnswerEvent):
    event = "delta"
    text: str


class Replace(AnswerEvent):
    """Stands in place of all the text so far."""

    event = "replace"
    text: str


class ToolUsed(AnswerEvent):
    event = "tool"
    name: str
    label: str


class Span(BaseModel):
    name: str
    ms: float


class Timing(AnswerEvent):
    event = "timing"
    spans: list[Span]


class Done(AnswerEvent):
    event = "done"
    prompt_tokens: int = 0
    completion_tokens: int = 0
    coins: int = 0
    stopped: bool = False
    ai_label: str | None = None  # Shown with the answer whenever a model wrote any of it.


class Failed(AnswerEvent):
    event = "error"
    message: str
