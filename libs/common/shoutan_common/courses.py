"""What the gateway and the tutor must agree on: which course was meant, and whether a model grades."""

from uuid import UUID

from sqlalchemy import text

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.keywords import fold
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.moderation.controls import controls_of
from shoutan_common.runtime import Runtime
from shoutan_common.tables.courses import Course

_NAMED = text("SELECT * FROM courses WHERE spellings ? :spelling")
_MOST_PRACTISED = text("""
    SELECT courses.* FROM courses LEFT JOIN learners ON course_id = id AND user_id = :user_id
    ORDER BY answers DESC NULLS LAST, created_at LIMIT 1
""")
_NAMES = text("SELECT string_agg(name, '、' ORDER BY created_at) FROM courses")


def spelling(name: str) -> str:
    """The same for "Quick Sort", "quicksort" and "ＱｕｉｃｋＳｏｒｔ"."""
    return "".join(fold(name).split())


async def find_course(db: Queries, subject: str | None, user_id: UUID | None = None) -> Course:
    """By name, alias or id. With no subject, the course that the user has practised most."""
    if subject:
        row = await db.row(_NAMED, {"spelling": spelling(subject)})
    else:
        row = await db.row(_MOST_PRACTISED, {"user_id": user_id})
    if row:
        return Course(**row._mapping)
    names = await db.value(_NAMES)
    raise NotFound(f"没有“{subject}”这门课。现有：{names}。" if names else "还没有课程，请管理员先导入。")


async def model_is_on(runtime: Runtime) -> bool:
    return bool(endpoints_for(runtime.settings, "grading")) and (await controls_of(runtime)).ai_enabled
