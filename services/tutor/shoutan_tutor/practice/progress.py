"""Where a learner stands on each point of a course."""

from uuid import UUID

from sqlalchemy import text

from shoutan_common.courses import find_course
from shoutan_common.db import Queries
from shoutan_common.messages.study import PointProgress, Progress
from shoutan_common.messages.tutor import ShowProgress
from shoutan_common.runtime import Runtime
from shoutan_tutor.practice.elo import Rating, mastery

WEAK_BELOW, MASTERED_FROM = 0.6, 0.8

_STANDING = text("""
    SELECT p.id, name, aliases, prerequisites, lesson_id, hardness, review_at,
        coalesce(l.ability, 0) AS ability, coalesce(s.ability, 0) AS skill,
        coalesce(form, 0) AS form, coalesce(s.answers, 0) AS answers
    FROM points p
    LEFT JOIN learners l ON l.course_id = p.course_id AND l.user_id = :user_id
    LEFT JOIN skills s ON point_id = p.id AND s.user_id = :user_id
    WHERE p.course_id = :course_id AND NOT retired ORDER BY position
""")


class Standing(PointProgress):
    id: UUID


async def load_standings(db: Queries, user_id: UUID, course_id: UUID) -> list[Standing]:
    """Every point comes after its prerequisites."""
    standings = []
    for row in await db.rows(_STANDING, {"user_id": user_id, "course_id": course_id}):
        level = mastery(Rating(row.ability), Rating(row.skill, row.answers, row.form), Rating(row.hardness))
        state = "weak" if level < WEAK_BELOW else "learning" if level < MASTERED_FROM else "mastered"
        known = {"mastery": level, "state": state if row.answers else "unassessed"}
        standings.append(Standing.model_validate(row._asdict() | known))
    return standings


async def show_progress(runtime: Runtime, call: ShowProgress) -> Progress:
    course = await find_course(runtime.db, call.subject, call.user_id)
    return Progress(subject=course.name, points=[*await load_standings(runtime.db, call.user_id, course.id)])
