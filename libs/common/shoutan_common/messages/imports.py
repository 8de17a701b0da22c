"""A file to import, and how its import ended."""

from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from shoutan_common.errors import TooLarge
from shoutan_common.messages import Message, Text
from shoutan_common.messages.ocr import Engine

ImportStatus = Literal["queued", "running", "done", "needs_review", "failed"]
UploadKind = Literal["pairings", "crosstable", "standings", "entries", "rulebook", "promotions"]
ImportKind = Literal[UploadKind, "tournament", "correction"]

MAX_UPLOAD_BYTES = 10 * 1024 * 1024
MAX_CORRECTED_CELLS = 2_000


def check_upload_size(filename: str, size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise TooLarge(f"“{filename}”太大了，最多 10 MB。")


class Cell(BaseModel):
    """A cell of one of a file's grids. Places count from 0."""

    grid: int = Field(default=0, ge=0)
    row: int = Field(ge=0)
    column: int = Field(ge=0)
    text: Text = Field(max_length=200)


class DoubtfulCell(Cell):
    reason: str
    suggestion: str | None = None
    page: int = 0
    # Left, top, right and bottom, as fractions of the picture.
    box: tuple[float, float, float, float] | None = None


class Review(BaseModel):
    """What the organiser should look at."""

    differences: list[str] = []
    cells: list[DoubtfulCell] = []


class ImportOptions(BaseModel):
    """What the sender says about a file. It overrides what the file says."""

    kind: UploadKind | None = None
    group: Text | None = Field(default=None, max_length=50)
    round: int | None = Field(default=None, ge=1, le=99)
    whole_round: bool = Field(default=False, description="Drop the round's games that are not in the file.")
    engine: Engine = Field(default="auto", description="What reads a picture.")


class ImportFile(Message, ImportOptions):
    """Read the upload stored under this id."""

    tournament_id: UUID
    filename: Text = Field(max_length=255)

    # The rest is set only when an import is taken up again, after OCR or after a review.
    resumes: UUID | None = None
    grids_id: UUID | None = None  # The upload that holds the grids recognised in a picture.
    accepted: bool = False
    cells: list[Cell] = Field(default=[], max_length=MAX_CORRECTED_CELLS)

    @property
    def import_id(self) -> UUID:
        return self.resumes or self.id


class ImportEnded(Message):
    import_id: UUID
    status: ImportStatus
    summary: str = ""
    warnings: list[str] = []
    error: str | None = None
    review: Review | None = None


class RoundPublished(Message):
    """A round's pairings went live, or changed."""

    tournament_id: UUID
    group_id: UUID
    round: int
