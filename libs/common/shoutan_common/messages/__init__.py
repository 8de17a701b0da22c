"""What travels on the bus, one module a feature. Jobs are imperatives; events are in the past tense."""

from typing import Annotated, Generic, TypeVar
from uuid import UUID, uuid4

from pydantic import BaseModel, Field, StringConstraints

Reply = TypeVar("Reply", bound=BaseModel)

# PostgreSQL cannot store NUL.
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]


class Message(BaseModel):
    """A job or an event. However often one id is delivered, it is handled once."""

    id: UUID = Field(default_factory=uuid4)


class Call(BaseModel, Generic[Reply]):
    """A request that waits for its reply and is never stored. Subclass it as `Call[TheReply]`."""
