from datetime import datetime
from typing import Any, Literal
from uuid import UUID, uuid4

from sqlalchemy import CheckConstraint, String
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now

Direction = Literal["input", "output"]
Verdict = Literal["pass", "not_checked", "review", "risky"]  # From best to worst.


class ControlsRow(SQLModel, table=True):
    """The AI switch and the word list: one row, or none for the defaults. Written by the gateway."""

    __tablename__ = "controls"
    __table_args__ = (CheckConstraint("only_row", name="controls_have_one_row"),)

    only_row: bool = Field(default=True, primary_key=True)
    ai_enabled: bool = True
    risky_words: list[str] = Field(default_factory=list, sa_type=JSONB)
    review_words: list[str] = Field(default_factory=list, sa_type=JSONB)


class ModerationEntry(SQLModel, table=True):
    """A text that did not simply pass. Appended by whichever service checked it."""

    __tablename__ = "moderation_log"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    turn_id: UUID | None
    direction: Direction = Field(sa_type=String)
    verdict: Verdict = Field(sa_type=String)
    reason: str
    detail: str
    text: str | None  # None for refused input and for text that was not checked.
    created_at: datetime = Field(default_factory=now, index=True)


class AuditEntry(SQLModel, table=True):
    """A change that the admin or a referee asked for. It outlives both. Written by the gateway."""

    __tablename__ = "audit_log"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    actor: str
    referee_id: UUID | None
    address: str
    method: str
    path: str
    fields: dict[str, Any] = Field(sa_type=JSONB)
    outcome: Literal["begun", "done", "refused", "failed"] = Field(default="begun", sa_type=String)
    trace_id: str
    created_at: datetime = Field(default_factory=now, index=True)
