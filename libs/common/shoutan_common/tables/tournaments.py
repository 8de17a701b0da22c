"""Whoever writes these tables also calls `shoutan_tournament.changes`, or readers keep the old facts."""

from datetime import date, datetime
from typing import Any, Literal
from uuid import UUID, uuid4

from sqlalchemy import String, UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now

Category = Literal["段位赛", "级位赛", "段级位赛", "公开赛", "团体赛", "其他"]


def _json() -> Any:
    return Field(default=None, sa_type=JSONB(none_as_null=True))


class Tournament(SQLModel, table=True):
    """Written by the gateway, and by extract as a draft."""

    __tablename__ = "tournaments"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    name: str
    published: bool = False
    category: Category | None = Field(default=None, sa_type=String)
    organiser: str | None = None
    start_date: date | None = None
    end_date: date | None = None
    registration_opens: date | None = None
    registration_deadline: date | None = None
    registration_until_full: bool = False
    venue: str | None = None
    hotel: str | None = None
    contact: str | None = None
    revision: int = 0  # Rises with every change to the tournament or to anything in it.
    created_at: datetime = Field(default_factory=now)


class Group(SQLModel, table=True):
    """Written by extract and the gateway. Its rules are the fields of `GroupRules`; null is "not set"."""

    __tablename__ = "groups"
    __table_args__ = (UniqueConstraint("tournament_id", "key"),)

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    tournament_id: UUID = Field(foreign_key="tournaments.id", ondelete="CASCADE")
    name: str
    key: str  # The same for every spelling of the name.
    fee: float | None = None  # In yuan.
    rounds: int | None = None
    scoring: dict[str, Any] | None = _json()
    ranking: list[str] | None = _json()
    promotion: dict[str, Any] | None = _json()
    promotion_text: str | None = None
    sheet_scoring: dict[str, Any] | None = _json()  # What the sheets show; used until `scoring` is set.
    published_round: int | None = None  # The round that the players' published figures follow.
    outlook: dict[str, Any] | None = _json()
    revision: int = 0
    created_at: datetime = Field(default_factory=now)


class Player(SQLModel, table=True):
    """Written by extract. A player is a group and a number: names repeat."""

    __tablename__ = "players"

    group_id: UUID = Field(primary_key=True, foreign_key="groups.id", ondelete="CASCADE")
    number: str = Field(primary_key=True)
    name: str
    team: str | None = None
    sex: str | None = None  # "male" or "female".
    grade: str | None = None
    withdrawn: bool = False
    published_rank: int | None = None
    published_points: float | None = None
    published_opponent_points: float | None = None
    published_total_score: float | None = None


class RoundRow(SQLModel, table=True):
    """Written by extract."""

    __tablename__ = "rounds"

    group_id: UUID = Field(primary_key=True, foreign_key="groups.id", ondelete="CASCADE")
    number: int = Field(primary_key=True)
    posted_at: datetime = Field(default_factory=now)
    incomplete: bool = False


class GameRow(SQLModel, table=True):
    """Written by extract. With a bye the lone player is `black`."""

    __tablename__ = "games"

    group_id: UUID = Field(primary_key=True, foreign_key="groups.id", ondelete="CASCADE")
    round: int = Field(primary_key=True)
    black: str = Field(primary_key=True)
    white: str | None
    board: int | None
    colours_known: bool  # Of each game, since one round may come from a sheet and from a crosstable.
    result: str
    inferred: bool = False
    black_prior: float | None = None  # Points before the round, as printed.
    white_prior: float | None = None


class Promotion(SQLModel, table=True):
    """One line of the official list, which overrides the outlook. Written by extract."""

    __tablename__ = "promotions"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    tournament_id: UUID = Field(foreign_key="tournaments.id", ondelete="CASCADE", index=True)
    import_id: UUID | None = None
    position: int = 0  # In its list.
    name: str
    from_grade: str | None = None
    to_grade: str | None = None
    note: str | None = None
    listed_group: str | None = None  # As the list or its upload names it. The group may not exist yet.
    group_id: UUID | None = Field(default=None, foreign_key="groups.id", ondelete="SET NULL")
    number: str | None = None  # Only where the name can mean one player alone.
