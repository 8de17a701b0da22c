from datetime import datetime
from typing import Any, Literal
from uuid import UUID, uuid4

from sqlalchemy import String
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class Conversation(SQLModel, table=True):
    """Written by the gateway."""

    __tablename__ = "conversations"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    tournament_id: UUID = Field(foreign_key="tournaments.id", ondelete="CASCADE", index=True)
    created_at: datetime = Field(default_factory=now)


class Turn(SQLModel, table=True):
    """A question, written by the gateway, and its answer, written by chat."""

    __tablename__ = "turns"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    conversation_id: UUID = Field(foreign_key="conversations.id", ondelete="CASCADE", index=True)
    question: str
    status: Literal["open", "done", "failed"] = Field(default="open", sa_type=String)
    cards: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSONB)
    answer: str = ""
    created_at: datetime = Field(default_factory=now)
