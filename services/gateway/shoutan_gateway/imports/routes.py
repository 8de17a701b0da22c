from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Form, UploadFile

from shoutan_common.errors import NotFound, TooLarge
from shoutan_common.messages import Text
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES, ImportFile
from shoutan_common.tables.imports import Import
from shoutan_gateway.auth.guards import admin_only
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.schemas import Created
from shoutan_gateway.tournaments.lookup import get_tournament

router = APIRouter(tags=["imports"], dependencies=[admin_only])

FORM_OVERHEAD_BYTES = 64 * 1024


@router.post("/api/admin/imports", status_code=202, max_body_size=MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES)
async def upload(
    runtime: RuntimeDep,
    file: UploadFile,
    tournament_id: Annotated[UUID, Form()],
    group: Annotated[Text | None, Form(max_length=50)] = None,
    round: Annotated[int | None, Form(ge=1, le=99)] = None,
) -> Created:
    await get_tournament(runtime.db, tournament_id, drafts_too=True)
    content = await file.read()
    if len(content) > MAX_UPLOAD_BYTES:
        raise TooLarge("文件太大了，最多 10 MB。")

    filename = (file.filename or "").replace("\0", "")[-255:]
    job = ImportFile(tournament_id=tournament_id, filename=filename, group=group, round=round)
    await runtime.bus.store_upload(job.id, content)
    async with runtime.db.transaction() as tx:
        await tx.add(Import(id=job.id, tournament_id=tournament_id, filename=filename))
        await runtime.send(tx, job)
    return Created(id=job.id)


@router.get("/api/admin/imports/{import_id}")
async def progress(db: Db, import_id: UUID) -> Import:
    if found := await db.find(Import, Import.id == import_id):
        return found
    raise NotFound("找不到这次导入。")
