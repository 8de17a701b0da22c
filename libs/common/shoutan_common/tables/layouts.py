from datetime import datetime
from typing import Any

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class RememberedLayout(SQLModel, table=True):
    """What the columns under a header mean, as the pairing agent explained them. Written by extract."""

    __tablename__ = "layouts"

    fingerprint: str = Field(primary_key=True)
    columns: dict[str, Any] = Field(sa_type=JSONB)
    created_at: datetime = Field(default_factory=now)
