from datetime import datetime
from uuid import UUID, uuid4

from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class User(SQLModel, table=True):
    """Written by the gateway."""

    __tablename__ = "users"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    created_at: datetime = Field(default_factory=now)


class Login(SQLModel, table=True):
    """A bearer token, kept only as its hash. Written by the gateway."""

    __tablename__ = "logins"

    token_hash: bytes = Field(primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    expires_at: datetime
