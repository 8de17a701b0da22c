from datetime import datetime
from decimal import Decimal
from typing import Annotated
from uuid import UUID, uuid4

from pydantic import BaseModel, Field

from shoutan_common.messages import Call, Message, Text

Yuan = Annotated[Decimal, Field(ge=0, le=1_000_000, decimal_places=6)]
Coins = Annotated[int, Field(ge=1, le=1_000_000)]


class Usage(BaseModel, frozen=True):
    """Cached tokens are part of the prompt's, and reasoning tokens part of the completion's."""

    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    reasoning_tokens: int = 0
    estimated: bool = False


class Price(BaseModel, frozen=True):
    """Yuan for a million tokens."""

    input_price: Yuan
    cached_price: Yuan
    output_price: Yuan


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
    shortfall: int = Field(default=0, ge=0)


class Credited(BaseModel):
    coins: int
    balance: int


class GrantCoins(Call[Credited]):
    id: UUID = Field(default_factory=uuid4, description="Send the same id again to retry safely.")
    user_id: UUID
    coins: Coins
    note: Text = Field(default="", max_length=200)


class RefundTurn(Call[Credited]):
    turn_id: UUID
    note: Text = Field(default="", max_length=200)


class RedeemCode(Call[Credited]):
    user_id: UUID
    code_hash: str
