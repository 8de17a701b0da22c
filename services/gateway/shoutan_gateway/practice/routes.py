from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field, field_validator

from shoutan_common.bus.calls import ask
from shoutan_common.courses import model_is_on
from shoutan_common.messages import Text, study, tutor
from shoutan_common.tables.courses import Exercise
from shoutan_gateway.auth.guards import UserId
from shoutan_gateway.courses.routes import Name
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.safety.admission import admit

router = APIRouter(tags=["practice"])

MODEL_PATIENCE = 14  # Longer than the tutor itself waits for a model.


class Submission(BaseModel, coerce_numbers_to_str=True):
    exercise_id: UUID
    answer: Text = Field(min_length=1, max_length=8_000)
    request_id: Name | None = None

    @field_validator("answer", mode="before")
    @classmethod
    def _joined(cls, answer: object) -> object:
        return ",".join(map(str, answer)) if isinstance(answer, list) else answer


class Target(BaseModel):
    subject: Name | None = None
    points: list[Name] = Field(default=[], max_length=20)


class PlanWish(BaseModel):
    subject: Name | None = None
    days: int = Field(default=7, ge=1, le=30)
    daily_minutes: int = Field(default=20, ge=10, le=240)


@router.get("/api/exercises/next")
async def next_exercise(
    runtime: RuntimeDep, user_id: UserId, subject: Name | None = None, point: Name | None = None
) -> study.Question:
    return await ask(runtime.bus, tutor.NextExercise(user_id=user_id, subject=subject, point=point))


@router.post("/api/exercises/submit")
async def submit(
    runtime: RuntimeDep, request: Request, user_id: UserId, submission: Submission
) -> study.Grade:
    if await model_is_on(runtime):
        exercise = await runtime.db.find(Exercise, Exercise.id == submission.exercise_id)
        if exercise and not exercise.options and submission.answer not in exercise.accepted:
            await admit(runtime, request, user_id, submission.answer)
    return await ask(runtime.bus, tutor.SubmitAnswer(user_id=user_id, **dict(submission)), MODEL_PATIENCE)


@router.post("/api/exercises/targeted")
async def targeted(runtime: RuntimeDep, user_id: UserId, target: Target) -> study.PracticePath:
    return await ask(runtime.bus, tutor.TargetPractice(user_id=user_id, **dict(target)))


@router.get("/api/attempts/{attempt_id}")
async def attempt(runtime: RuntimeDep, user_id: UserId, attempt_id: UUID) -> study.Grade:
    return await ask(runtime.bus, tutor.ShowAttempt(user_id=user_id, attempt_id=attempt_id))


@router.post("/api/attempts/{attempt_id}/diagnosis")
async def diagnose(runtime: RuntimeDep, request: Request, user_id: UserId, attempt_id: UUID) -> study.Grade:
    if await model_is_on(runtime):
        await admit(runtime, request, user_id, "")
    return await ask(
        runtime.bus, tutor.ShowAttempt(user_id=user_id, attempt_id=attempt_id, diagnose=True), MODEL_PATIENCE
    )


@router.get("/api/mistakes")
async def mistakes(
    runtime: RuntimeDep,
    user_id: UserId,
    subject: Name | None = None,
    corrected_too: bool = False,
    offset: Annotated[int, Query(ge=0, le=100_000)] = 0,
) -> study.MistakeBook:
    return await ask(
        runtime.bus,
        tutor.ShowMistakes(user_id=user_id, subject=subject, corrected_too=corrected_too, offset=offset),
    )


@router.get("/api/mastery")
async def mastery(runtime: RuntimeDep, user_id: UserId, subject: Name | None = None) -> study.Progress:
    return await ask(runtime.bus, tutor.ShowProgress(user_id=user_id, subject=subject))


@router.get("/api/diagnosis")
async def error_summary(
    runtime: RuntimeDep, user_id: UserId, subject: Name | None = None
) -> study.DiagnosisSummary:
    return await ask(runtime.bus, tutor.SummariseErrors(user_id=user_id, subject=subject))


@router.post("/api/study-plan")
async def study_plan(
    runtime: RuntimeDep, request: Request, user_id: UserId, wish: PlanWish
) -> study.StudyPlan:
    if await model_is_on(runtime):
        await admit(runtime, request, user_id, "")
    return await ask(runtime.bus, tutor.PlanStudy(user_id=user_id, **dict(wish)), MODEL_PATIENCE)
