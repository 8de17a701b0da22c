"""The coming days' study. Code schedules it; a model only words it."""

from collections.abc import Sequence
from datetime import date, timedelta
from uuid import uuid5

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select, update

from shoutan_common.clock import BEIJING
from shoutan_common.courses import find_course, model_is_on
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import PLAN
from shoutan_common.messages.billing import Account
from shoutan_common.messages.study import PlanDay, PlanTask, StudyPlan
from shoutan_common.messages.tutor import PlanStudy, WordPlan
from shoutan_common.moderation import AI_LABEL, check_output
from shoutan_common.runtime import Runtime
from shoutan_common.tables import now
from shoutan_common.tables.learning import Plan
from shoutan_common.waiting import wait_for
from shoutan_tutor.practice.path import find_path
from shoutan_tutor.practice.progress import Standing, load_standings

EXERCISE_MINUTES, READING_MINUTES = 3, 5
PATIENCE_SECONDS = 8
INSTRUCTIONS = "把这份学习计划写成给学生的三五句中文建议。不要增删任务，也不要改动日期和时间。"


def schedule(
    points: Sequence[Standing], first: date, days: int, budget: int
) -> tuple[list[PlanDay], list[str]]:
    """Each day takes due reviews, then the path, then new points. Also returns what did not fit."""
    path = {stop.point.name: stop for stop in find_path(points, set())}
    due = {p.name: p.review_at.astimezone(BEIJING).date() for p in points if p.review_at}
    reviews = [_practice(p, 1, review=True) for p in points if p.name in due]
    reviews.sort(key=lambda task: due[task.knowledge_point])
    study = [task for stop in path.values() for task in _study(stop.point, stop.exercises)]
    study += [task for p in points if not p.answers and p.name not in path for task in _study(p, 2)]

    plan = [PlanDay(date=first + timedelta(offset), minutes=0, tasks=[]) for offset in range(days)]
    for day in plan:
        for queue in (reviews, study):
            while queue and day.minutes + queue[0].minutes <= budget:
                if queue is reviews and due[queue[0].knowledge_point] > day.date:
                    break
                day.minutes += queue[0].minutes
                day.tasks.append(queue.pop(0))
    left = [task for task in reviews if due[task.knowledge_point] <= plan[-1].date]
    left += [task for task in study if task.knowledge_point in path]
    return plan, list(dict.fromkeys(task.knowledge_point for task in left))


def _practice(point: Standing, exercises: int, review: bool = False) -> PlanTask:
    return PlanTask(
        activity="review" if review else "practise",
        knowledge_point=point.name,
        lesson_id=point.lesson_id,
        exercises=exercises,
        minutes=exercises * EXERCISE_MINUTES,
    )


def _study(point: Standing, exercises: int) -> list[PlanTask]:
    reading = _practice(point, 0).model_copy(update={"activity": "read", "minutes": READING_MINUTES})
    practice = _practice(point, exercises)
    return [reading, practice] if point.lesson_id else [practice]


async def plan_study(runtime: Runtime, call: PlanStudy) -> StudyPlan:
    course = await find_course(runtime.db, call.subject, call.user_id)
    points = await load_standings(runtime.db, call.user_id, course.id)
    days, left_over = schedule(points, now().astimezone(BEIJING).date(), call.days, call.daily_minutes)
    today = "、".join(dict.fromkeys(task.knowledge_point for task in days[0].tasks))
    advice = f"今天用 {days[0].minutes} 分钟学：{today}。" if today else "今天没有要复习的，可以自由练习。"
    plan = StudyPlan(
        subject=course.name, daily_minutes=call.daily_minutes, days=days, left_over=left_over, advice=advice
    )
    if not await model_is_on(runtime):
        return plan

    plan_id = uuid5(call.user_id, plan.model_dump_json())
    row = insert(Plan).values(id=plan_id, user_id=call.user_id, schedule=plan.model_dump(mode="json"))
    async with runtime.db.transaction() as tx:
        if is_new := await tx.value(row.on_conflict_do_nothing().returning(col(Plan.id))):
            await runtime.send(tx, WordPlan(id=plan_id))
    wording = select(Plan.advice).where(Plan.id == plan_id)
    if worded := await wait_for(lambda: runtime.db.value(wording), PATIENCE_SECONDS if is_new else 0):
        plan.advice, plan.ai_label = worded, AI_LABEL
    return plan


async def word_plan(runtime: Runtime, job: Job[WordPlan]) -> None:
    plan = await runtime.db.find(Plan, Plan.id == job.message.id)
    if plan and await model_is_on(runtime) and (run := runtime.models.start(PLAN, Account())):
        facts = StudyPlan(**plan.schedule).model_dump_json(
            exclude={"days": {"__all__": {"tasks": {"__all__": {"lesson_id"}}}}}
        )
        advice = await run.converse(
            [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": facts}]
        )
        await check_output(runtime, plan.user_id, advice)
        async with job.finish() as tx:
            await tx.execute(update(Plan).where(col(Plan.id) == plan.id).values(advice=advice))
