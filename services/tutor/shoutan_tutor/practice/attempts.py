"""An answer, from its arrival to its grade."""

from functools import partial
from uuid import UUID, uuid5

from sqlalchemy import text

from shoutan_common.bus.subjects import ROUTES
from shoutan_common.courses import model_is_on
from shoutan_common.errors import Conflict, NotFound
from shoutan_common.messages.billing import Account
from shoutan_common.messages.study import Diagnosis, Grade, MasteryChange
from shoutan_common.messages.tutor import DiagnoseAttempt, GradeAttempt, ShowAttempt, SubmitAnswer
from shoutan_common.moderation import AI_LABEL
from shoutan_common.runtime import Runtime
from shoutan_common.tables.learning import Attempt
from shoutan_common.waiting import wait_for
from shoutan_tutor.practice.diagnosis import diagnose
from shoutan_tutor.practice.marking import chosen_letters, mark_blank
from shoutan_tutor.practice.progress import MASTERED_FROM, load_lineage, load_names
from shoutan_tutor.practice.recording import lock_learner, record
from shoutan_tutor.practice.task import Task, load_task
from shoutan_tutor.search import find_passages

PATIENCE_SECONDS = 12  # For the model. After that, the learner comes back for the grade.
SEARCH_EFFORT = 20_000  # A grade must come at once, so in a huge course its passages go by the rarer terms.

_TAKE_SERVING = text("""
    UPDATE servings SET answered = true FROM servings before
    WHERE (servings.user_id, servings.exercise_id, before.user_id, before.exercise_id)
        = (:user_id, :exercise_id, :user_id, :exercise_id)
    RETURNING before.id, before.answered
""")
_TRIED = text("""
    SELECT true FROM jobs
    WHERE id = :id AND subject = :subject AND (ended_at IS NOT NULL OR error IS NOT NULL)
""")


async def submit_answer(runtime: Runtime, call: SubmitAnswer) -> Grade:
    task = await load_task(runtime.db, call.exercise_id)
    answer, correct = await _mark(runtime, task, call.answer)
    diagnosis = None
    if correct is False:
        lineage = await load_lineage(runtime.db, call.user_id, task.course_id, task.point)
        diagnosis = diagnose(task, answer, lineage).model_dump()

    async with runtime.db.transaction() as tx:
        learner = await lock_learner(tx, call.user_id, task.course_id)
        serving = await tx.row(_TAKE_SERVING, call.model_dump())
        # The same answer to the same serving is a retry, whether or not the client says so.
        identity = call.request_id or f"{serving and serving.id} {answer}"
        attempt = Attempt(
            id=uuid5(call.user_id, f"{call.exercise_id} {identity}"),
            user_id=call.user_id,
            exercise_id=call.exercise_id,
            answer=answer,
            counts=bool(serving and not serving.answered),
        )
        may_be_retry = call.request_id or not attempt.counts
        if may_be_retry and (earlier := await tx.find(Attempt, Attempt.id == attempt.id)):
            if earlier.answer != answer:
                raise Conflict("这个 request_id 已经用于另一个答案。")
            attempt = earlier
            await tx.undo()  # A late retry must not use up a newer serving.
        elif correct is None:
            await tx.add(attempt)
            await runtime.send(tx, GradeAttempt(id=attempt.id))
        else:
            attempt.status, attempt.correct, attempt.score = "graded", correct, 100 * correct
            attempt.diagnosis = diagnosis
            await record(tx, learner, task, attempt)

    if attempt.status == "pending":
        attempt = await wait_for(partial(_examined, runtime, attempt), PATIENCE_SECONDS) or attempt
    return await _as_grade(runtime, task, attempt)


async def show_attempt(runtime: Runtime, call: ShowAttempt) -> Grade:
    attempt = await _find(runtime, call.user_id, call.attempt_id)
    by_rules = attempt.diagnosis and attempt.diagnosis["by"] == "rules"
    if call.diagnose and by_rules and await model_is_on(runtime):
        await runtime.send(runtime.db, DiagnoseAttempt(id=attempt.id))
        job = {"id": attempt.id, "subject": ROUTES[DiagnoseAttempt].subject}
        await wait_for(lambda: runtime.db.value(_TRIED, job), PATIENCE_SECONDS)
        attempt = await _find(runtime, call.user_id, call.attempt_id)
    return await _as_grade(runtime, await load_task(runtime.db, attempt.exercise_id), attempt)


async def _mark(runtime: Runtime, task: Task, answer: str) -> tuple[str, bool | None]:
    """The answer as it is stored, and whether it is right. None when it takes a model to tell."""
    exercise = task.exercise
    if exercise.options:
        letters = "".join(sorted(chosen_letters(answer, exercise.options)))
        return letters, letters == exercise.accepted[0]
    if exercise.kind == "blank":
        names = await load_names(runtime.db, task.course_id)
        return answer, mark_blank(exercise, answer, names, await model_is_on(runtime))
    return answer, None


async def _examined(runtime: Runtime, attempt: Attempt) -> Attempt | None:
    """None until the model has graded it, or has failed to."""
    latest = await _find(runtime, attempt.user_id, attempt.id)
    return latest if latest.status != "pending" or latest.feedback else None


async def _find(runtime: Runtime, user_id: UUID, attempt_id: UUID) -> Attempt:
    if attempt := await runtime.db.find(Attempt, Attempt.id == attempt_id, Attempt.user_id == user_id):
        return attempt
    raise NotFound("找不到这次作答。")


async def _as_grade(runtime: Runtime, task: Task, attempt: Attempt) -> Grade:
    before, after = attempt.mastery_before, attempt.mastery_after
    change = None if before is None or after is None else MasteryChange(before=before, after=after)
    crossed = change and change.before < MASTERED_FROM <= change.after
    diagnosis, references = Diagnosis(**attempt.diagnosis) if attempt.diagnosis else None, []
    if diagnosis:
        topic = f"{diagnosis.knowledge_point} {task.exercise.question}"
        references = await find_passages(runtime, task.course_id, topic, 3, Account(), SEARCH_EFFORT)
    by_model = (attempt.status == "graded" and attempt.feedback) or (diagnosis and diagnosis.by == "model")
    return Grade(
        attempt_id=attempt.id,
        exercise_id=attempt.exercise_id,
        knowledge_point=task.point,
        status=attempt.status,
        correct=attempt.correct,
        score=attempt.score,
        feedback=attempt.feedback,
        your_answer=attempt.answer,
        answer=task.exercise.accepted[0],
        explanation=task.exercise.explanation,
        mastery=change,
        congratulation=f"恭喜，你已经掌握了“{task.point}”！" if crossed else None,
        diagnosis=diagnosis,
        references=references,
        ai_label=AI_LABEL if by_model else None,
    )
