"""What learners do. Written by the tutor, except where a table says otherwise."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID, uuid4

from sqlalchemy import String
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.tables import now


class Learner(SQLModel, table=True):
    """A user in one course. Locked by whoever records a grade."""

    __tablename__ = "learners"

    user_id: UUID = Field(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    course_id: UUID = Field(primary_key=True, foreign_key="courses.id", ondelete="CASCADE")
    ability: float = 0
    answers: int = 0


class Skill(SQLModel, table=True):
    """A user on one point."""

    __tablename__ = "skills"

    user_id: UUID = Field(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    point_id: UUID = Field(primary_key=True, foreign_key="points.id", ondelete="CASCADE")
    ability: float
    form: float
    answers: int
    review_card: str  # The fsrs library's JSON.
    review_at: datetime


class Serving(SQLModel, table=True):
    """The latest time that an exercise was set for a user."""

    __tablename__ = "servings"

    user_id: UUID = Field(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    exercise_id: UUID = Field(primary_key=True, foreign_key="exercises.id", ondelete="CASCADE")
    id: UUID
    answered: bool


class Attempt(SQLModel, table=True):
    __tablename__ = "attempts"

    id: UUID = Field(primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    exercise_id: UUID = Field(foreign_key="exercises.id", ondelete="CASCADE", index=True)
    answer: str
    counts: bool = False  # It is the first at a serving, and so moves mastery.
    status: Literal["pending", "graded", "ungradable"] = Field(default="pending", sa_type=String)
    correct: bool | None = None
    score: int | None = None
    feedback: str = ""
    diagnosis: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    mastery_before: float | None = None
    mastery_after: float | None = None
    created_at: datetime = Field(default_factory=now)


class Mistake(SQLModel, table=True):
    """A line of the wrong-answer book."""

    __tablename__ = "mistakes"

    user_id: UUID = Field(primary_key=True, foreign_key="users.id", ondelete="CASCADE")
    exercise_id: UUID = Field(primary_key=True, foreign_key="exercises.id", ondelete="CASCADE")
    attempt_id: UUID  # The latest wrong one.
    times_wrong: int
    corrected: bool


class Plan(SQLModel, table=True):
    """Named by its user and schedule, so that one schedule is put into words once."""

    __tablename__ = "study_plans"

    id: UUID = Field(primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    schedule: dict[str, Any] = Field(sa_type=JSONB)
    advice: str | None = None


class TutorSession(SQLModel, table=True):
    """Written by the gateway."""

    __tablename__ = "tutor_sessions"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    user_id: UUID = Field(foreign_key="users.id", ondelete="CASCADE", index=True)
    created_at: datetime = Field(default_factory=now)


class TutorTurn(SQLModel, table=True):
    """A question, written by the gateway, and its answer, written by the tutor."""

    __tablename__ = "tutor_turns"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    session_id: UUID = Field(foreign_key="tutor_sessions.id", ondelete="CASCADE", index=True)
    course_id: UUID | None = Field(foreign_key="courses.id", ondelete="SET NULL")
    question: str
    photo: bytes | None = None
    status: Literal["open", "done", "failed"] = Field(default="open", sa_type=String)
    answer: str = ""  # For a failed turn, the reason.
    solution: dict[str, Any] | None = Field(default=None, sa_type=JSONB)  # The whole reply to a photo.
    transcript: bytes | None = None  # The stream's frames, once it has ended.
    created_at: datetime = Field(default_factory=now)
