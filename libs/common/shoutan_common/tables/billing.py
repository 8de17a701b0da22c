from datetime import datetime
from decimal import Decimal
from uuid import UUID, uuid4

from sqlalchemy import CheckConstraint
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class Wallet(SQLModel, table=True):
    """Opened by the gateway with the welcome grant; after that, written by billing alone.

    The balance is always the welcome grant plus the ledger.
    """

    __tablename__ = "wallets"
    __table_args__ = (CheckConstraint("balance >= 0", name="balance_not_negative"),)

    user_id: UUID = Field(primary_key=True, foreign_key="users.id")
    welcome_grant: int
    balance: int
    created_at: datetime = Field(default_factory=now)


class LedgerEntry(SQLModel, table=True):
    """Whole coins, signed. Appended by billing."""

    __tablename__ = "ledger"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    user_id: UUID = Field(foreign_key="wallets.user_id", index=True)
    amount: int
    turn_id: UUID | None = Field(default=None, unique=True)
    created_at: datetime = Field(default_factory=now)


class CostRecord(SQLModel, table=True):
    """One model call, with the price used in yuan for a million tokens. Appended by billing."""

    __tablename__ = "costs"

    id: UUID = Field(primary_key=True)
    agent: str
    model: str
    outcome: str
    user_id: UUID | None  # None when the system pays.
    turn_id: UUID | None
    tournament_id: UUID | None
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int
    reasoning_tokens: int
    estimated: bool
    input_price: Decimal
    cached_price: Decimal
    output_price: Decimal
    yuan: Decimal
    called_at: datetime = Field(index=True)
