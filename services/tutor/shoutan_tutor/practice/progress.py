"""Where a learner stands on each point of a course."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import text

from shoutan_common.courses import find_course
from shoutan_common.db import Queries
from shoutan_common.messages.study import PointProgress, Progress
from shoutan_common.messages.tutor import ShowProgress
from shoutan_common.runtime import Runtime
from shoutan_tutor.names import Names
from shoutan_tutor.practice.elo import Rating, mastery

WEAK_BELOW, MASTERED_FROM = 0.6, 0.8

_RATED = """
    SELECT {columns}, coalesce(l.ability, 0) AS ability, coalesce(s.ability, 0) AS skill,
        coalesce(s.answers, 0) AS answers, coalesce(form, 0) AS form, hardness
    FROM points p
    LEFT JOIN learners l ON l.course_id = p.course_id AND l.user_id = :user_id
    LEFT JOIN skills s ON point_id = p.id AND s.user_id = :user_id
    WHERE p.course_id = :course_id AND NOT retired
"""
_LEVELS = text(_RATED.format(columns="p.id, name, review_at"))
_STANDING = _RATED.format(columns="p.id, name, aliases, prerequisites, lesson_id, review_at")
_STANDINGS = text(f"{_STANDING} ORDER BY position")
_LINEAGE = text(f"""
    WITH RECURSIVE lineage(name) AS (
        SELECT CAST(:point AS text) UNION SELECT jsonb_array_elements_text(prerequisites)
        FROM lineage JOIN points USING (name) WHERE course_id = :course_id AND NOT retired
    ) {_STANDING} AND name IN (TABLE lineage) ORDER BY position
""")
_NAMES = text("SELECT name, aliases FROM points WHERE course_id = :course_id AND NOT retired")


class Level(NamedTuple):
    """Only what a draw needs, as it weighs every point of the course."""

    id: UUID
    name: str
    review_at: datetime | None
    mastery: float


class Standing(PointProgress):
    id: UUID


async def load_levels(db: Queries, user_id: UUID, course_id: UUID) -> list[Level]:
    rows = await db.rows(_LEVELS, {"user_id": user_id, "course_id": course_id})
    return [Level(point_id, name, review_at, _mastery(*rest)) for point_id, name, review_at, *rest in rows]


async def load_standings(db: Queries, user_id: UUID, course_id: UUID) -> list[Standing]:
    """Every point comes after its prerequisites."""
    return [*map(_standing, await db.rows(_STANDINGS, {"user_id": user_id, "course_id": course_id}))]


async def load_lineage(db: Queries, user_id: UUID, course_id: UUID, point: str) -> list[Standing]:
    """A point and all that it rests on."""
    rows = await db.rows(_LINEAGE, {"user_id": user_id, "course_id": course_id, "point": point})
    return [*map(_standing, rows)]


async def load_names(db: Queries, course_id: UUID) -> Names:
    return Names(await db.rows(_NAMES, {"course_id": course_id}))


async def show_progress(runtime: Runtime, call: ShowProgress) -> Progress:
    course = await find_course(runtime.db, call.subject, call.user_id)
    return Progress(subject=course.name, points=[*await load_standings(runtime.db, call.user_id, course.id)])


def _mastery(ability: float, skill: float, answers: int, form: float, hardness: float) -> float:
    return mastery(Rating(ability), Rating(skill, answers, form), Rating(hardness))


def _standing(row: Any) -> Standing:
    level = _mastery(row.ability, row.skill, row.answers, row.form, row.hardness)
    state = "weak" if level < WEAK_BELOW else "learning" if level < MASTERED_FROM else "mastered"
    known = {"mastery": level, "state": state if row.answers else "unassessed"}
    return Standing.model_validate(row._asdict() | known)
