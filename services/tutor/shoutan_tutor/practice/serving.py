"""Choosing exercises, and remembering that they were set."""

import random
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from redis import RedisError
from sqlalchemy import text

from shoutan_common.courses import find_course, model_is_on
from shoutan_common.errors import NotFound
from shoutan_common.messages.study import Question
from shoutan_common.messages.tutor import NextExercise
from shoutan_common.runtime import Runtime
from shoutan_common.tables import now
from shoutan_tutor.practice.marking import LETTERS
from shoutan_tutor.practice.progress import Level, Standing, load_levels, load_names

RECENT_SECONDS = 7 * 24 * 3600
DUE_FAVOUR = 1.0  # Added to the weight of a point whose review is due.

# Of one point's: fresh before recent, then near the wanted difficulty, then the longest unseen.
_BEST = text("""
    SELECT id, kind, difficulty, question, options FROM exercises
    WHERE point_id = :point_id AND NOT retired AND (:any_kind OR kind NOT IN ('short_answer', 'code'))
    ORDER BY id = ANY(:recent), greatest(:low - difficulty, difficulty - :high, 0),
        array_position(:recent, id), random()
    LIMIT :count
""")
# One exercise, from the first of the drawn points that has one within its limits.
_FIRST = text("""
    SELECT place, e.* FROM unnest(CAST(:points AS uuid[]), CAST(:lows AS int[]), CAST(:highs AS int[]),
        CAST(:repeats AS bool[])) WITH ORDINALITY AS p(point, low, high, may_repeat, place),
    LATERAL (
        SELECT id, kind, difficulty, question, options FROM exercises
        WHERE point_id = point AND NOT retired AND (:any_kind OR kind NOT IN ('short_answer', 'code'))
            AND difficulty BETWEEN low AND high AND (may_repeat OR id <> ALL(:recent))
        ORDER BY array_position(:recent, id) NULLS FIRST, random() LIMIT 1
    ) e ORDER BY place LIMIT 1
""")
_SERVE = text("""
    INSERT INTO servings (user_id, exercise_id, id, answered)
    SELECT :user_id, exercise, gen_random_uuid(), false FROM unnest(CAST(:ids AS uuid[])) exercise
    ORDER BY exercise
    ON CONFLICT (user_id, exercise_id) DO UPDATE SET id = excluded.id, answered = false
    WHERE servings.answered
""")


def band(mastery: float) -> tuple[int, int]:
    return (1, 2) if mastery < 0.4 else (2, 3) if mastery < 0.7 else (3, 3)


def is_due(point: Level) -> bool:
    return point.review_at is not None and point.review_at <= now()


def drawn_order(points: Sequence[Level]) -> list[Level]:
    """A weighted draw without replacement, so that a point with nothing to offer gives way to the next."""
    return sorted(points, key=lambda point: random.expovariate(_weight(point)))


async def next_exercise(runtime: Runtime, call: NextExercise) -> Question:
    course = await find_course(runtime.db, call.subject, call.user_id)
    points = drawn_order(await load_levels(runtime.db, call.user_id, course.id))
    if call.point:
        name = (await load_names(runtime.db, course.id)).require(call.point)
        points = [point for point in points if point.name == name]
    pool = await open_pool(runtime, call.user_id) | {"points": [point.id for point in points]}
    suitable, due = [band(point.mastery) for point in points], [is_due(point) for point in points]
    any_level, exhausted = [(1, 3)] * len(points), [True] * len(points)
    for bands, repeats in ((suitable, due), (any_level, due), (suitable, exhausted), (any_level, exhausted)):
        limits = {"lows": [low for low, _ in bands], "highs": [high for _, high in bands], "repeats": repeats}
        if row := await runtime.db.row(_FIRST, pool | limits):
            await serve(runtime, call.user_id, [row.id])
            return as_question(row, points[row.place - 1].name)
    raise NotFound("这里还没有可以做的习题。")


async def pick(runtime: Runtime, pool: dict[str, Any], point: Standing, count: int) -> list[Question]:
    """Easy first."""
    low, high = band(point.mastery)
    rows = await runtime.db.rows(
        _BEST, pool | {"point_id": point.id, "low": low, "high": high, "count": count}
    )
    return [as_question(row, point.name) for row in sorted(rows, key=lambda row: row.difficulty)]


async def open_pool(runtime: Runtime, user_id: UUID) -> dict[str, Any]:
    """What may be set for this user, as parameters of the queries here."""
    recent: Any = []
    with suppress(RedisError):  # An exercise that comes again too soon is better than none.
        recent = await runtime.redis.zrangebyscore(_recent_key(user_id), time.time() - RECENT_SECONDS, "+inf")
    return {"recent": [UUID(bytes=each) for each in recent], "any_kind": await model_is_on(runtime)}


async def serve(runtime: Runtime, user_id: UUID, ids: list[UUID]) -> None:
    await runtime.db.execute(_SERVE, {"user_id": user_id, "ids": ids})
    key, moment = _recent_key(user_id), time.time()
    with suppress(RedisError):
        async with runtime.redis.pipeline() as pipe:
            pipe.zadd(key, {each.bytes: moment for each in ids})
            pipe.zremrangebyscore(key, 0, moment - RECENT_SECONDS)
            pipe.expire(key, RECENT_SECONDS)
            await pipe.execute()


def as_question(exercise: Any, point: str) -> Question:
    return Question(
        id=exercise.id,
        kind=exercise.kind,
        knowledge_point=point,
        difficulty=exercise.difficulty,
        question=exercise.question,
        options=dict(zip(LETTERS, exercise.options, strict=False)),
    )


def _weight(point: Level) -> float:
    return max(0.05, 1 - point.mastery) + (DUE_FAVOUR if is_due(point) else 0)


def _recent_key(user_id: UUID) -> str:
    return f"tutor:recent:{user_id}"
