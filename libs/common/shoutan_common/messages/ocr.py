"""What is asked of the ocr service, and what it reads."""

from typing import Literal, NamedTuple
from uuid import UUID

from pydantic import BaseModel

from shoutan_common.messages import Call, Message, Text

# "auto" is the local engine, and then the vision model, if there is one, when that is unsure.
Engine = Literal["auto", "local", "vision"]

SURE = 0.9  # A cell read with less confidence is doubtful.


class Box(NamedTuple):
    """A place in the upright picture, in fractions of its width and height."""

    left: float
    top: float
    right: float
    bottom: float


class Cell(BaseModel):
    text: Text = ""
    confidence: float = 1
    box: Box | None = None  # A vision model gives no places.
    page: int = 0
    model_only: bool = False  # The vision model read this text here, and the local engine did not.

    @property
    def doubtful(self) -> bool:
        return self.confidence < SURE


class Reading(BaseModel):
    """All of an upload as one grid, page after page. A line outside the table is a row of one cell."""

    rows: list[list[Cell]]
    engine: Literal["local", "vision"] = "local"

    @property
    def texts(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.rows]


class ReadPicture(Message):
    """Store the `Reading` of an import's picture or scanned PDF, and resume the import with it."""

    import_id: UUID
    engine: Engine = "auto"


class RecognisedText(BaseModel):
    text: str  # Lines from top to bottom; empty if there are none.


class RecogniseText(Call[RecognisedText]):
    """Read the running text of an uploaded picture or scanned PDF."""

    upload_id: UUID
