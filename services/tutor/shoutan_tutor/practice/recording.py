"""A grade's effects: on the attempt, mastery, the next review and the wrong-answer book."""

from uuid import UUID

from fsrs import Card, Scheduler
from fsrs import Rating as Recall
from sqlalchemy import text

from shoutan_common.db import Transaction
from shoutan_common.tables import now
from shoutan_common.tables.courses import Exercise
from shoutan_common.tables.learning import Attempt, Skill
from shoutan_tutor.practice.elo import Rating, learn, mastery

_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)  # Days, not minutes.

_LOCK = text("""
    INSERT INTO learners (user_id, course_id, ability, answers) VALUES (:user_id, :course_id, 0, 0)
    ON CONFLICT (user_id, course_id) DO UPDATE SET answers = learners.answers RETURNING ability, answers
""")
_LOCK_POINT = text("SELECT hardness, answers FROM points WHERE id = :point_id FOR NO KEY UPDATE")
_HARDNESS = text("SELECT hardness, answers FROM exercises WHERE id = :exercise_id")
_MOVE = text("""
    WITH point AS (UPDATE points SET hardness = :point, answers = answers + 1 WHERE id = :point_id),
    exercise AS (UPDATE exercises SET hardness = :exercise, answers = answers + 1 WHERE id = :exercise_id)
    UPDATE learners SET ability = :ability, answers = answers + 1
    WHERE user_id = :user_id AND course_id = :course_id
""")
_WRONG = text("""
    INSERT INTO mistakes (user_id, exercise_id, attempt_id, times_wrong, corrected)
    VALUES (:user_id, :exercise_id, :attempt_id, 1, false) ON CONFLICT (user_id, exercise_id)
    DO UPDATE SET attempt_id = :attempt_id, times_wrong = mistakes.times_wrong + 1, corrected = false
""")
_RIGHT = text("UPDATE mistakes SET corrected = true WHERE user_id = :user_id AND exercise_id = :exercise_id")


async def lock_learner(tx: Transaction, user_id: UUID, course_id: UUID) -> Rating:
    return Rating(*await tx.row(_LOCK, {"user_id": user_id, "course_id": course_id}))


async def record(
    tx: Transaction, learner: Rating, course_id: UUID, exercise: Exercise, attempt: Attempt
) -> None:
    """`learner` comes from `lock_learner`, in this transaction."""
    ids = {"user_id": attempt.user_id, "exercise_id": exercise.id, "attempt_id": attempt.id}
    if attempt.counts:
        await _move_mastery(
            tx, ids | {"course_id": course_id, "point_id": exercise.point_id}, learner, exercise, attempt
        )
    await tx.put(attempt)
    await tx.execute(_RIGHT if attempt.correct else _WRONG, ids)


async def _move_mastery(
    tx: Transaction, ids: dict[str, UUID], learner: Rating, exercise: Exercise, attempt: Attempt
) -> None:
    known = await tx.find(Skill, Skill.user_id == attempt.user_id, Skill.point_id == exercise.point_id)
    skill = Rating(known.ability, known.answers, known.form) if known else Rating()
    point = Rating(*await tx.row(_LOCK_POINT, ids))  # Its lock guards its exercises too.
    item = Rating(*await tx.row(_HARDNESS, ids))

    attempt.mastery_before = mastery(learner, skill, point)
    learn(learner, skill, point, item, exercise.difficulty, bool(attempt.correct))
    attempt.mastery_after = mastery(learner, skill, point)

    card = Card.from_json(known.review_card) if known else Card(card_id=0)
    card, _ = _SCHEDULER.review_card(card, Recall.Good if attempt.correct else Recall.Again, now())
    await tx.execute(_MOVE, ids | {"ability": learner.value, "point": point.value, "exercise": item.value})
    await tx.put(
        Skill(
            user_id=attempt.user_id,
            point_id=exercise.point_id,
            ability=skill.value,
            form=skill.form,
            answers=skill.answers,
            review_card=card.to_json(),
            review_at=card.due,
        )
    )
