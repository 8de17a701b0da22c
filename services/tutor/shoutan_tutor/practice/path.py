"""Targeted practice: the weak points and what they rest on, in the order to learn them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from shoutan_common.courses import find_course
from shoutan_common.messages.study import PathStep, PracticePath
from shoutan_common.messages.tutor import TargetPractice
from shoutan_common.runtime import Runtime
from shoutan_tutor.names import Names
from shoutan_tutor.practice.progress import Standing, load_standings
from shoutan_tutor.practice.serving import open_pool, pick, serve

MAX_DEPTH = 5
MAX_STEPS = 20


class Stop(NamedTuple):
    point: Standing
    reason: Literal["weak", "prerequisite", "probe", "chosen"]

    @property
    def exercises(self) -> int:
        return 3 if self.point.mastery < 0.3 else 2 if self.point.mastery < 0.5 else 1


def prerequisites_of(names: set[str], points: Sequence[Standing], depth: int = MAX_DEPTH) -> set[str]:
    found: set[str] = set()
    for _ in range(depth):
        names = {name for point in points if point.name in names for name in point.prerequisites} - found
        found |= names
    return found


def find_path(points: Sequence[Standing], chosen: set[str]) -> list[Stop]:
    """`points` is in topological order, and so is any part of it, even where links between are left out."""
    targets = chosen or {point.name for point in points if point.state == "weak"}
    direct, deep = prerequisites_of(targets, points, 1), prerequisites_of(targets, points)
    path = []
    for point in points:
        if point.name in targets:
            path.append(Stop(point, "chosen" if chosen else "weak"))
        elif point.name in deep and point.mastery < 0.5:
            path.append(Stop(point, "prerequisite"))
        elif point.name in direct and not point.answers:
            path.append(Stop(point, "probe"))
    return path


async def target_practice(runtime: Runtime, call: TargetPractice) -> PracticePath:
    course = await find_course(runtime.db, call.subject, call.user_id)
    points = await load_standings(runtime.db, call.user_id, course.id)
    pool = await open_pool(runtime, call.user_id)
    steps = [
        PathStep(
            knowledge_point=stop.point.name,
            reason=stop.reason,
            mastery=stop.point.mastery,
            lesson_id=stop.point.lesson_id,
            exercises=await pick(runtime, pool, stop.point, stop.exercises),
        )
        for stop in find_path(points, set(map(Names(points).require, call.points)))[:MAX_STEPS]
    ]
    if ids := [exercise.id for step in steps for exercise in step.exercises]:
        await serve(runtime, call.user_id, ids)
    order = " → ".join(step.knowledge_point for step in steps)
    message = f"按这个顺序练：{order}。" if steps else "还没有发现薄弱的知识点，先做几道练习吧。"
    return PracticePath(subject=course.name, message=message, steps=steps)
