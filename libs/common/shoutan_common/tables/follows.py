"""Who follows which player, and how many messages they have accepted. Written by the gateway and notify."""

from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class Follow(SQLModel, table=True):
    """No key points at the player, whose row is replaced when a sheet is corrected."""

    __tablename__ = "follows"
    __table_args__ = (UniqueConstraint("group_id", "number", "user_id"),)

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    group_id: UUID = Field(foreign_key="groups.id", ondelete="CASCADE")
    number: str
    known: str  # The `pairing_mark` that the follower last saw or was sent.
    created_at: datetime = Field(default_factory=now)


class MessageGrant(SQLModel, table=True):
    """WeChat allows one message for each tap, whichever player it is about."""

    __tablename__ = "message_grants"

    user_id: UUID = Field(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    remaining: int
