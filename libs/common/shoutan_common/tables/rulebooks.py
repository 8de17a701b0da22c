from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class Rulebook(SQLModel, table=True):
    """A tournament's regulations. Written through `shoutan_tournament.rulebooks`."""

    __tablename__ = "rulebooks"

    tournament_id: UUID = Field(primary_key=True, foreign_key="tournaments.id", ondelete="CASCADE")
    text: str
    version: int = 1
    # This version's digest, or None until it is made. Within it, None means "not stated".
    digest: dict[str, str | None] | None = Field(default=None, sa_type=JSONB(none_as_null=True))
    digest_warnings: list[str] = Field(default_factory=list, sa_type=JSONB)
    # The organiser's own values, which lie over every digest.
    edits: dict[str, str | None] = Field(default_factory=dict, sa_type=JSONB)
    updated_at: datetime = Field(default_factory=now)


class Draft(SQLModel, table=True):
    """What was read from a tournament's regulations, each value with its quote. Written by extract."""

    __tablename__ = "drafts"

    tournament_id: UUID = Field(primary_key=True, foreign_key="tournaments.id", ondelete="CASCADE")
    # The same for the same article, however it was linked.
    source_key: str | None = Field(default=None, unique=True)
    source_url: str | None = None
    snapshot: str  # The text that the quotes are from.
    findings: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSONB)
    warnings: list[str] = Field(default_factory=list, sa_type=JSONB)
    changes: list[str] = Field(default_factory=list, sa_type=JSONB)  # Since the import before.
    read_by_model: bool = False
    imported_at: datetime = Field(default_factory=now)
