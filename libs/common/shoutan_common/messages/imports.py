from typing import Literal
from uuid import UUID

from pydantic import Field

from shoutan_common.messages import Message, Text

ImportStatus = Literal["queued", "running", "done", "needs_review", "failed"]

MAX_UPLOAD_BYTES = 10 * 1024 * 1024


class ImportFile(Message):
    """Read the upload stored under this id. A group or round given here overrides the file's own."""

    tournament_id: UUID
    filename: Text = Field(max_length=255)
    group: Text | None = Field(default=None, max_length=50)
    round: int | None = Field(default=None, ge=1, le=99)


class ImportEnded(Message):
    import_id: UUID
    status: ImportStatus
    summary: str = ""
    warnings: list[str] = []
    error: str | None = None


class RoundPublished(Message):
    """A round's pairings went live, or changed."""

    tournament_id: UUID
    group_id: UUID
    round: int
