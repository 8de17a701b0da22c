from datetime import datetime
from uuid import UUID

from sqlalchemy import String
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.messages.imports import ImportStatus
from shoutan_common.tables import now


class Import(SQLModel, table=True):
    """One uploaded file, whose bytes are in the object store under the same id. Written by extract.

    The gateway adds the row for its own uploads, so that they can be polled at once.
    """

    __tablename__ = "imports"

    id: UUID = Field(primary_key=True)
    tournament_id: UUID = Field(foreign_key="tournaments.id", ondelete="CASCADE", index=True)
    filename: str
    status: ImportStatus = Field(default="queued", sa_type=String)
    warnings: list[str] = Field(default_factory=list, sa_type=JSONB)
    error: str | None = None
    created_at: datetime = Field(default_factory=now)
