"""What teachers write. All of it is written by the tutor."""

from datetime import datetime
from uuid import UUID

from pgvector.sqlalchemy import VECTOR
from sqlalchemy import String
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from shoutan_common.messages.study import ExerciseKind
from shoutan_common.tables import now


class Course(SQLModel, table=True):
    __tablename__ = "courses"

    id: UUID = Field(primary_key=True)
    name: str
    spellings: list[str] = Field(sa_type=JSONB)  # The name, aliases and id, folded for look-up.
    description: str
    digest: str  # Of the files last imported.
    passages: int
    created_at: datetime = Field(default_factory=now)


class Point(SQLModel, table=True):
    """A knowledge point. One that leaves its course is retired, so that learners' progress stays."""

    __tablename__ = "points"

    id: UUID = Field(primary_key=True)
    course_id: UUID = Field(foreign_key="courses.id", ondelete="CASCADE", index=True)
    name: str
    aliases: list[str] = Field(sa_type=JSONB)
    prerequisites: list[str] = Field(sa_type=JSONB)
    position: int  # After all its prerequisites.
    lesson_id: UUID | None
    retired: bool = False
    hardness: float = 0  # Learned from all learners' answers.
    answers: int = 0


class Exercise(SQLModel, table=True):
    """Retired like a point."""

    __tablename__ = "exercises"

    id: UUID = Field(primary_key=True)
    point_id: UUID = Field(foreign_key="points.id", ondelete="CASCADE", index=True)
    kind: ExerciseKind = Field(sa_type=String)
    difficulty: int
    question: str
    options: list[str] = Field(sa_type=JSONB)
    accepted: list[str] = Field(sa_type=JSONB)  # The first is the answer shown; a choice's is its letters.
    key_points: list[str] = Field(sa_type=JSONB)
    explanation: str
    retired: bool = False
    hardness: float = 0  # Learned, on top of what `difficulty` implies.
    answers: int = 0


class Lesson(SQLModel, table=True):
    __tablename__ = "lessons"

    id: UUID = Field(primary_key=True)
    course_id: UUID = Field(foreign_key="courses.id", ondelete="CASCADE", index=True)
    position: int
    title: str
    markdown: str


class CoursePicture(SQLModel, table=True):
    """Named by its content and never deleted, as a retired exercise may still show it."""

    __tablename__ = "course_pictures"

    id: UUID = Field(primary_key=True)
    media_type: str
    content: bytes


class Passage(SQLModel, table=True):
    __tablename__ = "passages"

    course_id: UUID = Field(primary_key=True, foreign_key="courses.id", ondelete="CASCADE")
    position: int = Field(primary_key=True)
    lesson_id: UUID
    title: str
    knowledge_point: str | None
    text: str
    digest: UUID = Field(index=True)  # Of the title and text.


class Posting(SQLModel, table=True):
    """The keyword index: the passages of a course that hold a term, as packed arrays."""

    __tablename__ = "postings"

    term: str = Field(primary_key=True, sa_type=String(collation="C"))
    course_id: UUID = Field(primary_key=True, index=True)
    positions: bytes
    weights: bytes


class Embedding(SQLModel, table=True):
    """Kept by a passage's digest, so that a re-import pays only for passages that changed."""

    __tablename__ = "embeddings"

    model: str = Field(primary_key=True)
    digest: UUID = Field(primary_key=True)
    vector: list[float] = Field(sa_type=VECTOR)
