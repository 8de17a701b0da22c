from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class Tournament(SQLModel, table=True):
    """Written by the gateway."""

    __tablename__ = "tournaments"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    name: str
    published: bool = False
    created_at: datetime = Field(default_factory=now)


class Group(SQLModel, table=True):
    """Written by extract, like its players and games."""

    __tablename__ = "groups"
    __table_args__ = (UniqueConstraint("tournament_id", "name"),)

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    tournament_id: UUID = Field(foreign_key="tournaments.id", ondelete="CASCADE")
    name: str


class Player(SQLModel, table=True):
    """A player is a group and a number: names repeat."""

    __tablename__ = "players"

    group_id: UUID = Field(primary_key=True, foreign_key="groups.id", ondelete="CASCADE")
    number: str = Field(primary_key=True)
    name: str
    team: str | None


class GameRow(SQLModel, table=True):
    __tablename__ = "games"

    group_id: UUID = Field(primary_key=True, foreign_key="groups.id", ondelete="CASCADE")
    round: int = Field(primary_key=True)
    black: str = Field(primary_key=True)
    white: str | None
    board: int | None
    colours_known: bool
    result: str
