"""What travels on the bus, one module a feature. Jobs are imperatives; events are in the past tense."""

from typing import Annotated
from uuid import UUID, uuid4

from pydantic import BaseModel, Field, StringConstraints

# PostgreSQL cannot store NUL.
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]


class Message(BaseModel):
    """A job or an event. However often one id is delivered, it is handled once."""

    id: UUID = Field(default_factory=uuid4)
