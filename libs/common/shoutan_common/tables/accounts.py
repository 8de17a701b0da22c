"""Who may get in. Every secret is kept only as its hash."""

from datetime import datetime
from uuid import UUID, uuid4

from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class User(SQLModel, table=True):
    """A WeChat user, who has an openid, or a guest, who has a recovery code. Written by the gateway."""

    __tablename__ = "users"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    openid: str | None = Field(default=None, unique=True)
    recovery_hash: bytes | None = Field(default=None, unique=True)
    created_at: datetime = Field(default_factory=now)


class Login(SQLModel, table=True):
    """A user's bearer token. Written by the gateway."""

    __tablename__ = "logins"

    token_hash: bytes = Field(primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    expires_at: datetime


class Referee(SQLModel, table=True):
    """Someone who may import and correct one tournament. Written by the gateway."""

    __tablename__ = "referees"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    tournament_id: UUID = Field(foreign_key="tournaments.id", ondelete="CASCADE", index=True)
    name: str
    token_hash: bytes = Field(unique=True)
    expires_at: datetime


class ConsoleSession(SQLModel, table=True):
    """A browser that the admin or a referee has logged in. Written by the gateway."""

    __tablename__ = "console_sessions"

    token_hash: bytes = Field(primary_key=True)
    referee_id: UUID | None = Field(foreign_key="referees.id", ondelete="CASCADE")  # None for the admin.
    expires_at: datetime


class Departure(SQLModel, table=True):
    """A WeChat user who deleted their account, and gets no second welcome grant. Written by the gateway."""

    __tablename__ = "departures"

    openid_hash: bytes = Field(primary_key=True)
