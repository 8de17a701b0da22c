from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import String
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.messages.imports import ImportKind, ImportStatus
from shoutan_common.tables import now


class Import(SQLModel, table=True):
    """An uploaded file, whose bytes stay in the object store under the same id, or a correction.

    Written through `shoutan_common.imports` by whichever service has the import in hand.
    """

    __tablename__ = "imports"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    # None while regulations have not yet become a tournament.
    tournament_id: UUID | None = Field(
        default=None, foreign_key="tournaments.id", ondelete="CASCADE", index=True
    )
    kind: ImportKind | None = Field(default=None, sa_type=String)  # None until it is recognised.
    filename: str = ""
    job: dict[str, Any] | None = Field(default=None, sa_type=JSONB)  # The latest `ImportFile` for it.
    status: ImportStatus = Field(default="queued", sa_type=String)
    summary: str = ""
    warnings: list[str] = Field(default_factory=list, sa_type=JSONB)
    error: str | None = None
    review: dict[str, Any] | None = Field(default=None, sa_type=JSONB)  # A `Review`.
    created_at: datetime = Field(default_factory=now)
    undone_at: datetime | None = None


class SourceRow(SQLModel, table=True):
    """One accepted table or correction. A group's players and games are derived from these.

    Rows are never changed: those of an undone import are passed over.
    """

    __tablename__ = "sources"

    group_id: UUID = Field(primary_key=True, foreign_key="groups.id", ondelete="CASCADE")
    position: int = Field(primary_key=True)
    import_id: UUID = Field(foreign_key="imports.id", ondelete="CASCADE", index=True)
    content: str  # A `Source`, as JSON.


class FindingRow(SQLModel, table=True):
    """A warning that still holds. Derived from the sources, like the games."""

    __tablename__ = "findings"

    group_id: UUID = Field(primary_key=True, foreign_key="groups.id", ondelete="CASCADE")
    position: int = Field(primary_key=True)
    round: int | None
    text: str
