"""Files on their way in, and back out."""

import asyncio
from urllib.parse import quote
from uuid import UUID

from fastapi import Response, UploadFile
from sqlmodel import col

from shoutan_common import imports
from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.messages.documents import Attachment
from shoutan_common.messages.imports import ImportFile, check_upload_size
from shoutan_common.pictures import picture_type, without_metadata
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import
from shoutan_gateway.imports.schemas import UploadForm
from shoutan_gateway.tournaments.lookup import get_tournament


async def store_file(runtime: Runtime, file: UploadFile) -> Attachment:
    stored = Attachment(filename=(file.filename or "").replace("\0", "")[-255:])
    check_upload_size(stored.filename, file.size or 0)
    await runtime.bus.store_upload(stored.id, await asyncio.to_thread(without_metadata, await file.read()))
    return stored


async def start_import(runtime: Runtime, form: UploadForm) -> UUID:
    await get_tournament(runtime.db, form.tournament_id, drafts_too=True)
    stored = await store_file(runtime, form.file)
    job = ImportFile(id=stored.id, filename=stored.filename, **form.model_dump(exclude={"file"}))
    async with runtime.db.transaction() as tx:
        await tx.add(imports.row_for(job))
        await runtime.send(tx, job)
    return job.id


async def history(db: Queries, tournament_id: UUID, limit: int, offset: int) -> list[Import]:
    await get_tournament(db, tournament_id, drafts_too=True)
    own, newest = Import.tournament_id == tournament_id, col(Import.created_at).desc()
    return await db.find_all(Import, own, order_by=newest, limit=limit, offset=offset)


async def source_file(runtime: Runtime, row: Import) -> Response:
    """Only pictures are shown in place: an `.xls` may be a web page, which must not run on this site."""
    if row.job is None:
        raise NotFound("这条记录没有文件。")
    content = await runtime.bus.read_upload(row.id)
    picture = picture_type(content)
    disposition = f"{'inline' if picture else 'attachment'}; filename*=UTF-8''{quote(row.filename, safe='')}"
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return Response(content, media_type=picture or "application/octet-stream", headers=headers)
