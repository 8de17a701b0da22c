from datetime import datetime
from decimal import Decimal
from uuid import UUID

from pydantic import BaseModel, Field

from shoutan_common.messages import Message


class Usage(BaseModel, frozen=True):
    """Cached tokens are part of the prompt's, and reasoning tokens part of the completion's."""

    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    reasoning_tokens: int = 0
    estimated: bool = False


class Price(BaseModel, frozen=True):
    """Yuan for a million tokens."""

    input_price: Decimal
    cached_price: Decimal
    output_price: Decimal


class Account(BaseModel, frozen=True):
    """What a model call is booked to. Without a user, the system pays."""

    user_id: UUID | None = None
    turn_id: UUID | None = None
    tournament_id: UUID | None = None


class TokensSpent(Message):
    """One model call ended, well or not."""

    agent: str
    model: str
    outcome: str
    account: Account
    usage: Usage
    price: Price
    yuan: Decimal
    called_at: datetime


class TurnEnded(Message):
    """The turn with this id is over, and costs its user this much."""

    user_id: UUID
    coins: int = Field(ge=0)
