"""The learners' pages. Each is a frame that its script fills from the tutor's API."""

from typing import Any, Literal
from uuid import UUID

from fastapi import APIRouter, Request, Response

from shoutan_common.courses import find_course
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.runtime import Runtime
from shoutan_gateway.auth.guards import public
from shoutan_gateway.courses.routes import Name, get_lesson, list_subjects
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.pages import render
from shoutan_gateway.status.routes import status

router = APIRouter(prefix="/learn", include_in_schema=False, dependencies=[public])


@router.get("")
async def course(runtime: RuntimeDep, request: Request, subject: Name | None = None) -> Response:
    return await _page(runtime, request, subject, "course")


@router.get("/lessons/{lesson_id}")
async def lesson(runtime: RuntimeDep, request: Request, lesson_id: UUID) -> Response:
    found = await get_lesson(runtime.db, lesson_id)
    return await _page(runtime, request, str(found.course_id), "lesson", lesson=found)


@router.get("/{view}")
async def activity(
    runtime: RuntimeDep,
    request: Request,
    view: Literal["ask", "practice", "mistakes", "map", "plan"],
    subject: Name | None = None,
) -> Response:
    return await _page(runtime, request, subject, view)


async def _page(runtime: Runtime, request: Request, subject: str | None, view: str, **more: Any) -> Response:
    courses = {each.id: each for each in await list_subjects(runtime.db)}
    if not courses:
        return render(request, "learners/none.html")
    site = await status(runtime)
    return render(
        request,
        f"learners/{view}.html",
        view=view,
        course=courses[(await find_course(runtime.db, subject)).id],
        courses=courses.values(),
        site=site,
        can_diagnose=site.chat_enabled and bool(endpoints_for(runtime.settings, "grading")),
        **more,
    )
