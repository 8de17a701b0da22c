from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import Index, String, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

JobStatus = Literal["queued", "running", "done", "refused", "failed"]


class JobRow(SQLModel, table=True):
    """A message that some service must handle, and how far that got. Written by the bus and the runner."""

    __tablename__ = "jobs"
    __table_args__ = (Index("ix_jobs_due", "subject", "due_at", postgresql_where=text("ended_at IS NULL")),)

    id: UUID = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    payload: dict[str, Any] = Field(sa_type=JSONB)
    trace_id: str
    status: JobStatus = Field(sa_type=String)
    attempts: int
    error: str | None = None
    created_at: datetime
    # When it may next be claimed: at once, after its back-off, or when a running worker's lease ends.
    due_at: datetime
    ended_at: datetime | None = None
