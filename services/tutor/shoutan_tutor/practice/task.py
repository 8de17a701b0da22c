"""An exercise as it stands for one learner."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import text

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.tables.courses import Exercise
from shoutan_tutor.practice.progress import Standing, load_standings

_EXERCISE = text(
    "SELECT e.*, name, course_id FROM exercises e JOIN points p ON p.id = point_id WHERE e.id = :id"
)


@dataclass(frozen=True)
class Task:
    exercise: Exercise
    point: str
    course_id: UUID
    standings: list[Standing]


async def load_task(db: Queries, user_id: UUID, exercise_id: UUID) -> Task:
    if not (row := await db.row(_EXERCISE, {"id": exercise_id})):
        raise NotFound("找不到这道题。")
    standings = await load_standings(db, user_id, row.course_id)
    return Task(Exercise(**row._mapping), row.name, row.course_id, standings)
