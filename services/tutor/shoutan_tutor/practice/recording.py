"""A grade's effects: on the attempt, mastery, the next review and the wrong-answer book."""

from uuid import UUID

from fsrs import Card, Scheduler
from fsrs import Rating as Recall
from sqlalchemy import bindparam, text
from sqlalchemy.dialects.postgresql import JSONB

from shoutan_common.db import Transaction
from shoutan_common.tables import now
from shoutan_common.tables.learning import Attempt
from shoutan_tutor.practice.elo import Rating, learn, mastery
from shoutan_tutor.practice.task import Task

_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)  # Days, not minutes.

_LOCK = text("""
    INSERT INTO learners (user_id, course_id, ability, answers) VALUES (:user_id, :course_id, 0, 0)
    ON CONFLICT (user_id, course_id) DO UPDATE SET answers = learners.answers RETURNING ability, answers
""")
_RATINGS = text("""
    SELECT p.hardness AS point, p.answers AS point_answers, e.hardness AS item, e.answers AS item_answers,
        ability, s.answers, form, review_card
    FROM points p JOIN exercises e ON e.id = :exercise_id
    LEFT JOIN skills s ON s.point_id = p.id AND user_id = :user_id
    WHERE p.id = :point_id FOR NO KEY UPDATE OF p, e
""")
_MOVE = text("""
    WITH point AS (UPDATE points SET hardness = :point, answers = answers + 1 WHERE id = :point_id),
    exercise AS (UPDATE exercises SET hardness = :exercise, answers = answers + 1 WHERE id = :exercise_id),
    skill AS (
        INSERT INTO skills (user_id, point_id, ability, form, answers, review_card, review_at)
        VALUES (:user_id, :point_id, :skill, :form, 1, :card, :due) ON CONFLICT (user_id, point_id) DO UPDATE
        SET ability = :skill, form = :form, answers = skills.answers + 1,
            review_card = :card, review_at = :due
    )
    UPDATE learners SET ability = :ability, answers = answers + 1
    WHERE user_id = :user_id AND course_id = :course_id
""")
# The book's line follows the order in which the answers were given, not that in which they were graded.
_SAVE = text("""
    WITH saved AS (
        INSERT INTO attempts (id, user_id, exercise_id, answer, counts, status, correct, score, feedback,
            diagnosis, mastery_before, mastery_after, created_at)
        VALUES (:id, :user_id, :exercise_id, :answer, :counts, :status, :correct, :score, :feedback,
            :diagnosis, :mastery_before, :mastery_after, :created_at)
        ON CONFLICT (id) DO UPDATE SET status = :status, correct = :correct, score = :score,
            feedback = :feedback, diagnosis = :diagnosis,
            mastery_before = :mastery_before, mastery_after = :mastery_after
        RETURNING id, correct, created_at
    ), graded AS (
        TABLE saved UNION ALL SELECT id, correct, created_at FROM attempts
        WHERE user_id = :user_id AND exercise_id = :exercise_id AND status = 'graded'
    )
    INSERT INTO mistakes (user_id, exercise_id, attempt_id, times_wrong, corrected)
    SELECT :user_id, :exercise_id, id, count(*) OVER (), created_at < (SELECT max(created_at) FROM graded)
    FROM graded WHERE NOT correct ORDER BY created_at DESC LIMIT 1
    ON CONFLICT (user_id, exercise_id) DO UPDATE
    SET attempt_id = excluded.attempt_id, times_wrong = excluded.times_wrong, corrected = excluded.corrected
""").bindparams(bindparam("diagnosis", type_=JSONB(none_as_null=True)))


async def lock_learner(tx: Transaction, user_id: UUID, course_id: UUID) -> Rating:
    return Rating(*await tx.row(_LOCK, {"user_id": user_id, "course_id": course_id}))


async def record(tx: Transaction, learner: Rating, task: Task, attempt: Attempt) -> None:
    """`learner` comes from `lock_learner`, in this transaction."""
    if attempt.counts:
        await _move_mastery(tx, learner, task, attempt)
    await tx.execute(_SAVE, attempt.model_dump())


async def _move_mastery(tx: Transaction, learner: Rating, task: Task, attempt: Attempt) -> None:
    ids = {"user_id": attempt.user_id, "exercise_id": task.exercise.id, "point_id": task.exercise.point_id}
    row = await tx.row(_RATINGS, ids)
    point, item = Rating(row.point, row.point_answers), Rating(row.item, row.item_answers)
    skill = Rating(row.ability, row.answers, row.form) if row.answers else Rating()
    card = Card.from_json(row.review_card) if row.answers else Card(card_id=0)

    attempt.mastery_before = mastery(learner, skill, point)
    learn(learner, skill, point, item, task.exercise.difficulty, bool(attempt.correct))
    attempt.mastery_after = mastery(learner, skill, point)
    card, _ = _SCHEDULER.review_card(card, Recall.Good if attempt.correct else Recall.Again, now())

    moved = {"ability": learner.value, "skill": skill.value, "point": point.value, "exercise": item.value}
    review = {"form": skill.form, "card": card.to_json(), "due": card.due}
    await tx.execute(_MOVE, ids | moved | review | {"course_id": task.course_id})
