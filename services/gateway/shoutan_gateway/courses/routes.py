from typing import Annotated
from uuid import UUID, uuid4

from fastapi import APIRouter, Response, UploadFile
from pydantic import BaseModel, Field
from sqlalchemy import text

from shoutan_common.bus.calls import ask
from shoutan_common.errors import NotFound
from shoutan_common.messages import Text
from shoutan_common.messages.study import CourseReport
from shoutan_common.messages.tutor import MAX_COURSE_BYTES, ImportCourse
from shoutan_common.tables.courses import CoursePicture, Lesson
from shoutan_gateway.auth.guards import admin_only, public
from shoutan_gateway.dependencies import Db, RuntimeDep

router = APIRouter(tags=["courses"])

Name = Annotated[Text, Field(max_length=50)]

_SUBJECTS = text("""
    SELECT id, name, description, (
        SELECT coalesce(jsonb_agg(jsonb_build_object('id', l.id, 'title', title) ORDER BY position), '[]')
        FROM lessons l WHERE course_id = courses.id
    ) AS lessons FROM courses ORDER BY created_at
""")


class LessonTitle(BaseModel):
    id: UUID
    title: str


class Subject(BaseModel):
    id: UUID
    name: str
    description: str
    lessons: list[LessonTitle]


@router.post("/api/admin/courses", dependencies=[admin_only], max_body_size=MAX_COURSE_BYTES)
async def import_course(runtime: RuntimeDep, file: UploadFile) -> CourseReport:
    upload_id = uuid4()
    await runtime.bus.store_upload(upload_id, await file.read())
    return await ask(runtime.bus, ImportCourse(upload_id=upload_id), patience=300)


@router.get("/api/subjects", dependencies=[public])
async def list_subjects(db: Db) -> list[Subject]:
    return [Subject(**row._mapping) for row in await db.rows(_SUBJECTS)]


@router.get("/api/lessons/{lesson_id}", dependencies=[public])
async def get_lesson(db: Db, lesson_id: UUID) -> Lesson:
    if lesson := await db.find(Lesson, Lesson.id == lesson_id):
        return lesson
    raise NotFound("找不到这篇课文。")


@router.get("/api/course-pictures/{picture_id}", dependencies=[public], response_class=Response)
async def get_picture(db: Db, picture_id: UUID) -> Response:
    if picture := await db.find(CoursePicture, CoursePicture.id == picture_id):
        return Response(
            picture.content,
            media_type=picture.media_type,
            headers={"Cache-Control": "max-age=31536000, immutable"},
        )
    raise NotFound("找不到这张图片。")
