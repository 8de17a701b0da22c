from datetime import datetime
from typing import Any, Literal
from uuid import UUID, uuid4

from sqlalchemy import Index, String, UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now

TurnStatus = Literal["open", "done", "stopped", "failed"]


class Conversation(SQLModel, table=True):
    """Written by the gateway, but for `focus`, which is chat's, and the summary, which is compress's."""

    __tablename__ = "conversations"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    tournament_id: UUID = Field(foreign_key="tournaments.id", ondelete="CASCADE", index=True)
    turn_count: int = 0
    focus: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)  # Whom and what it is about.
    summary: str = ""
    cursor: int = 0  # The number of the last turn that the summary covers.
    compressing: bool = False  # A job to move the cursor is on its way.
    created_at: datetime = Field(default_factory=now)
    updated_at: datetime = Field(default_factory=now)


class Turn(SQLModel, table=True):
    """A question, written by the gateway, and its answer, written by chat."""

    __tablename__ = "turns"
    __table_args__ = (UniqueConstraint("conversation_id", "number"),)

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    conversation_id: UUID = Field(foreign_key="conversations.id", ondelete="CASCADE")
    number: int  # From 1 within its conversation.
    question: str
    status: TurnStatus = Field(default="open", sa_type=String)
    stop_requested: bool = False
    cards: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSONB)
    answer: str = ""
    by_model: bool = False
    coins: int = 0
    transcript: bytes | None = None  # The stream as it was sent, once it has ended.
    rating: Literal["up", "down"] | None = Field(default=None, sa_type=String)
    comment: str | None = None
    created_at: datetime = Field(default_factory=now)


class Persona(SQLModel, table=True):
    """One version of the assistant's voice, for a tournament or for all. Appended by the gateway.

    The highest version is in force, so a rollback is a new version with an old one's text.
    """

    __tablename__ = "personas"
    __table_args__ = (
        Index(
            "ix_personas_version", "tournament_id", "version", unique=True, postgresql_nulls_not_distinct=True
        ),
    )

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    tournament_id: UUID | None = Field(default=None, foreign_key="tournaments.id", ondelete="CASCADE")
    version: int
    text: str  # Empty gives way to the general persona, or to the built-in one.
    created_at: datetime = Field(default_factory=now)
