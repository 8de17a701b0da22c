"""The wrong-answer book."""

from sqlalchemy import text

from shoutan_common.courses import find_course
from shoutan_common.messages.study import BookEntry, MistakeBook
from shoutan_common.messages.tutor import ShowMistakes
from shoutan_common.runtime import Runtime
from shoutan_tutor.practice.serving import as_question

_BOOK = text("""
    SELECT e.*, name, attempt_id, answer, diagnosis, times_wrong, created_at, corrected,
        count(*) OVER () AS total
    FROM mistakes m JOIN attempts a ON a.id = attempt_id
    JOIN exercises e ON e.id = m.exercise_id JOIN points p ON p.id = point_id
    WHERE m.user_id = :user_id AND course_id = :course_id AND (:corrected_too OR NOT corrected)
    ORDER BY created_at DESC LIMIT 20 OFFSET :offset
""")


async def show_mistakes(runtime: Runtime, call: ShowMistakes) -> MistakeBook:
    course = await find_course(runtime.db, call.subject, call.user_id)
    rows = await runtime.db.rows(_BOOK, call.model_dump() | {"course_id": course.id})
    entries = [
        BookEntry(
            exercise=as_question(row, row.name),
            attempt_id=row.attempt_id,
            your_answer=row.answer,
            answer=row.accepted[0],
            explanation=row.explanation,
            diagnosis=row.diagnosis,
            times_wrong=row.times_wrong,
            wrong_at=row.created_at,
            corrected=row.corrected,
        )
        for row in rows
    ]
    return MistakeBook(total=rows[0].total if rows else 0, entries=entries)
