"""An exercise, with its place in a course."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import text

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.tables.courses import Exercise

_EXERCISE = text(
    "SELECT e.*, name, course_id FROM exercises e JOIN points p ON p.id = point_id WHERE e.id = :id"
)


@dataclass(frozen=True)
class Task:
    exercise: Exercise
    point: str
    course_id: UUID


async def load_task(db: Queries, exercise_id: UUID) -> Task:
    if not (row := await db.row(_EXERCISE, {"id": exercise_id})):
        raise NotFound("找不到这道题。")
    return Task(Exercise(**row._mapping), row.name, row.course_id)
