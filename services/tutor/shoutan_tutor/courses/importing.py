"""Importing a course: all of it, or, if anything is wrong, none."""

import asyncio
from uuid import uuid4

from sqlalchemy import text

from shoutan_common.courses import spelling
from shoutan_common.errors import Conflict
from shoutan_common.keywords import build_index
from shoutan_common.messages.study import CourseReport
from shoutan_common.messages.tutor import ImportCourse
from shoutan_common.runtime import Runtime
from shoutan_common.tables.courses import Course
from shoutan_tutor.courses.files import digest_of, unpack
from shoutan_tutor.courses.manifest import Manifest
from shoutan_tutor.courses.reading import Draft, read_course
from shoutan_tutor.courses.store import save_course
from shoutan_tutor.search import vectors

MAX_WARNINGS = 50

_ONE_AT_A_TIME = text("SELECT pg_advisory_xact_lock(hashtext('courses'))")
_ANALYSE = text("ANALYZE points, exercises, passages, postings")


async def import_course(runtime: Runtime, call: ImportCourse) -> CourseReport:
    files = await asyncio.to_thread(unpack, await runtime.bus.read_upload(call.upload_id))
    draft = await asyncio.to_thread(read_course, files)
    texts = _searchable(draft)
    index = await asyncio.to_thread(build_index, texts)
    digest = digest_of(repr([(path, digest_of(content)) for path, content in files.items()]).encode()).hex

    manifest = draft.manifest
    async with runtime.db.transaction() as tx:
        await tx.execute(_ONE_AT_A_TIME)
        earlier = _earlier_import(manifest, await tx.find_all(Course))
        course_id = earlier.id if earlier else uuid4()
        course = Course(
            id=course_id,
            name=manifest.name,
            spellings=[*map(spelling, [manifest.name, *manifest.aliases]), str(course_id)],
            description=manifest.description,
            digest=digest,
            passages=len(texts),
        )
        if changed := not earlier or earlier.digest != digest:
            await save_course(tx, course, draft, index)
            await tx.execute(_ANALYSE)
    await vectors.catch_up(runtime)
    return CourseReport(
        id=course.id,
        name=course.name,
        changed=changed,
        points=len(manifest.points),
        lessons=len(draft.lessons),
        exercises=len(draft.exercises),
        warnings=draft.warnings[-MAX_WARNINGS:],
    )


def _searchable(draft: Draft) -> list[str]:
    """A passage is also found by its title, and by the aliases of its point."""
    aliases = {point.name: " ".join([point.name, *point.aliases]) for point in draft.manifest.points}
    passages = (passage for lesson in draft.lessons for passage in lesson.passages)
    return [f"{title}\n{aliases.get(point or '', '')}\n{text}" for title, point, text in passages]


def _earlier_import(manifest: Manifest, courses: list[Course]) -> Course | None:
    """Only by name: an alias that two courses happen to share must not let one overwrite the other."""
    spellings = set(map(spelling, [manifest.name, *manifest.aliases]))
    earlier = next((course for course in courses if spelling(course.name) == spelling(manifest.name)), None)
    for course in courses:
        if course is not earlier and (shared := spellings.intersection(course.spellings)):
            raise Conflict(f"“{min(shared)}”已经是课程“{course.name}”的名称或别名，请换一个。")
    return earlier
