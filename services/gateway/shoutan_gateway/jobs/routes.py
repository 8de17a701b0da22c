from uuid import UUID

from fastapi import APIRouter
from sqlmodel import col

from shoutan_common.bus.subjects import ROUTES
from shoutan_common.errors import Conflict, NotFound
from shoutan_common.jobs import rows
from shoutan_common.messages import Message
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.messages.tutor import AnswerLearner
from shoutan_common.tables.jobs import JobRow
from shoutan_gateway.auth.guards import admin_only
from shoutan_gateway.dependencies import Db, RuntimeDep

router = APIRouter(tags=["jobs"], dependencies=[admin_only])

MESSAGES = {route.subject: kind for kind, route in ROUTES.items() if issubclass(kind, Message)}
STREAMED = (AnswerTurn, AnswerLearner)  # Their streams have ended, and nobody is listening.


@router.get("/api/admin/failed-jobs")
async def failed_jobs(db: Db) -> list[JobRow]:
    """The latest 200, each with its cause."""
    latest = col(JobRow.ended_at).desc()
    return await db.find_all(JobRow, JobRow.status == "failed", order_by=latest, limit=200)


@router.post("/api/admin/failed-jobs/{subject}/{job_id}/retry", status_code=204)
async def retry(runtime: RuntimeDep, subject: str, job_id: UUID) -> None:
    kind = MESSAGES.get(subject)
    if kind in STREAMED:
        raise Conflict("问答不能重试，请用户重新提问。")
    async with runtime.db.transaction() as tx:
        if kind is None or (payload := await rows.revive(tx, subject, job_id)) is None:
            raise NotFound("找不到这个失败的任务。")
        await runtime.send(tx, kind.model_validate(payload))
