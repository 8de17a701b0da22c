from uuid import UUID

from pydantic import BaseModel

from shoutan_common.messages import Call, Message


class ReadPicture(Message):
    """Turn an uploaded picture into a table, and hand that to the importer."""


class RecognisedText(BaseModel):
    text: str


class RecogniseText(Call[RecognisedText]):
    """Read the running text of an uploaded picture or scanned PDF."""

    upload_id: UUID
