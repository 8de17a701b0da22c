"""What the import routes take and give."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from shoutan_common.messages import Text
from shoutan_common.messages.imports import (
    MAX_CORRECTED_CELLS,
    Cell,
    ImportKind,
    ImportOptions,
    ImportStatus,
    Review,
)
from shoutan_tournament.rules.games import Result

Name = Annotated[Text, Field(min_length=1, max_length=50)]


class UploadForm(ImportOptions):
    file: UploadFile
    tournament_id: UUID


class ImportState(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    tournament_id: UUID | None
    kind: ImportKind | None
    filename: str
    status: ImportStatus
    summary: str
    warnings: list[str]
    error: str | None
    review: Review | None
    created_at: datetime
    undone_at: datetime | None


class Acceptance(BaseModel):
    cells: list[Cell] = Field(default=[], max_length=MAX_CORRECTED_CELLS)


class NewResult(BaseModel):
    group: Name
    round: int = Field(ge=1, le=99)
    number: Name = Field(description="Of either player.")
    result: Result = Field(description="`unknown` withholds it.")


class NewName(BaseModel):
    group: Name
    number: Name
    name: Name
    team: Name | None = None
