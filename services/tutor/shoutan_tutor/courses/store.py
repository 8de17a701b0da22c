"""Writing a course over its last import. What was learned about points, exercises and learners stays."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID, uuid4, uuid5

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import SQLModel, col, delete, select, update

from shoutan_common.courses import spelling
from shoutan_common.db import Transaction
from shoutan_common.keywords import Postings
from shoutan_common.tables.courses import Course, CoursePicture, Exercise, Lesson, Passage, Point, Posting
from shoutan_tutor.courses.files import digest_of
from shoutan_tutor.courses.manifest import PointEntry
from shoutan_tutor.courses.reading import Draft

_KEPT = {"id", "hardness", "answers", "created_at"}


async def save_course(tx: Transaction, course: Course, draft: Draft, index: Mapping[str, Postings]) -> None:
    await _upsert(tx, Course, [course.model_dump()])
    await _upsert(tx, CoursePicture, [each.model_dump() for each in draft.illustrations.pictures.values()])
    lesson_of = await _replace_lessons(tx, course.id, draft, index)
    # Last, and points before exercises: these are the locks that a grade takes, and in that order.
    point_ids = await _save_points(tx, course.id, draft.manifest.points, lesson_of)
    await _save_exercises(tx, course.id, draft, point_ids)


async def _replace_lessons(
    tx: Transaction, course_id: UUID, draft: Draft, index: Mapping[str, Postings]
) -> dict[str | None, UUID]:
    """Returns the first lesson that teaches each point."""
    lessons: list[tuple[object, ...]] = []
    passages: list[tuple[object, ...]] = []
    lesson_of: dict[str | None, UUID] = {}
    for lesson in draft.lessons:
        lesson_id = uuid5(course_id, lesson.path)
        lessons.append((lesson_id, course_id, len(lessons), lesson.title, lesson.markdown))
        for title, point, text in lesson.passages:
            digest = digest_of(f"{title}\n{text}".encode())
            passages.append((course_id, len(passages), lesson_id, title, point, text, digest))
            lesson_of.setdefault(point, lesson_id)
    postings = (
        (term, course_id, each.texts.tobytes(), each.weights.tobytes()) for term, each in index.items()
    )

    for table, records in ((Lesson, lessons), (Passage, passages), (Posting, postings)):
        await tx.execute(delete(table).where(col(table.course_id) == course_id))
        await tx.connection.driver.copy_records_to_table(
            table.__tablename__, records=records, columns=[*table.model_fields]
        )
    return lesson_of


async def _save_points(
    tx: Transaction, course_id: UUID, points: list[PointEntry], lesson_of: Mapping[str | None, UUID]
) -> dict[str, UUID]:
    """A point is the one that had its name, or else one of its aliases: that is how it is renamed."""
    in_course = col(Point.course_id) == course_id
    before = await tx.rows(update(Point).where(in_course).values(retired=True).returning(Point))
    known = {spelling(point.name): point.id for point in before}
    ids, rows = {}, []
    for position, point in enumerate(points):
        spellings = map(spelling, [point.name, *point.aliases])
        ids[point.name] = next((known[each] for each in spellings if each in known), uuid4())
        place = {"course_id": course_id, "position": position, "lesson_id": lesson_of.get(point.name)}
        rows.append(point.model_dump() | place | {"id": ids[point.name], "retired": False})
    await _upsert(tx, Point, rows)
    return ids


async def _save_exercises(tx: Transaction, course_id: UUID, draft: Draft, point_ids: dict[str, UUID]) -> None:
    points = select(Point.id).where(Point.course_id == course_id)
    await tx.execute(update(Exercise).where(col(Exercise.point_id).in_(points)).values(retired=True))
    rows = [
        entry.model_dump(exclude={"point", "answer"})
        | {"id": uuid5(course_id, identity), "point_id": point_ids[entry.point]}
        | {"accepted": entry.answer, "retired": False}
        for identity, entry in draft.exercises.items()
    ]
    await _upsert(tx, Exercise, rows)


async def _upsert(tx: Transaction, table: type[SQLModel], rows: list[dict[str, Any]]) -> None:
    if rows:
        statement = insert(table)
        written = {name: statement.excluded[name] for name in rows[0] if name not in _KEPT}
        await tx.execute(statement.on_conflict_do_update(index_elements=["id"], set_=written), rows)
