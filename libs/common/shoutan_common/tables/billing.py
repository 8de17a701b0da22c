"""Money. Nothing here refers to `users`, so a deleted account leaves only anonymous amounts."""

from datetime import datetime
from decimal import Decimal
from typing import Literal
from uuid import UUID, uuid4

from sqlalchemy import BigInteger, CheckConstraint, Index, String, UniqueConstraint
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now

EntryKind = Literal["turn", "grant", "refund", "top_up"]


class Wallet(SQLModel, table=True):
    """Opened by the gateway with the welcome grant; after that, written by billing alone.

    The balance is always the welcome grant plus the ledger.
    """

    __tablename__ = "wallets"
    __table_args__ = (CheckConstraint("balance >= 0", name="balance_not_negative"),)

    user_id: UUID = Field(primary_key=True)
    welcome_grant: int
    balance: int = Field(sa_type=BigInteger)
    created_at: datetime = Field(default_factory=now)


class LedgerEntry(SQLModel, table=True):
    """Whole coins, signed. Appended by billing; a trigger refuses any change."""

    __tablename__ = "ledger"
    __table_args__ = (
        UniqueConstraint("turn_id", "kind"),
        Index("ix_ledger_statement", "user_id", "created_at"),
    )

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    user_id: UUID = Field(foreign_key="wallets.user_id")
    kind: EntryKind = Field(sa_type=String)
    amount: int
    shortfall: int = 0  # Coins of a turn that the wallet could not cover, and the system bore.
    turn_id: UUID | None = None
    note: str = ""
    created_at: datetime = Field(default_factory=now)


class Hold(SQLModel, table=True):
    """Coins set aside for a turn: placed by the gateway, made exact by the worker, removed by billing."""

    __tablename__ = "holds"

    turn_id: UUID = Field(primary_key=True)
    user_id: UUID = Field(index=True)
    coins: int
    expires_at: datetime | None  # None once the turn has ended and only waits to be settled.


class TopUpCode(SQLModel, table=True):
    """Kept only as a hash. Issued by the gateway, and used up by billing."""

    __tablename__ = "top_up_codes"

    code_hash: str = Field(primary_key=True)
    coins: int
    redeemed_by: UUID | None = None
    created_at: datetime = Field(default_factory=now)


class ModelPrice(SQLModel, table=True):
    """An admin's price, in place of the list price. Written by the gateway."""

    __tablename__ = "prices"

    model: str = Field(primary_key=True)
    input_price: Decimal
    cached_price: Decimal
    output_price: Decimal


class Budget(SQLModel, table=True):
    """An admin's daily budget, in place of the setting. At most one row. Written by the gateway."""

    __tablename__ = "budget"

    singleton: bool = Field(default=True, primary_key=True)
    daily_yuan: Decimal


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
