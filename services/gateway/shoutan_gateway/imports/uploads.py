"""Files on their way in, and back out."""

import asyncio
from urllib.parse import quote
from uuid import UUID

from fastapi import Response
from sqlmodel import col, select

from shoutan_common import imports
from shoutan_common.db import Queries
from shoutan_common.errors import NotFound, TooLarge
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES, ImportFile, ImportOptions
from shoutan_common.pictures import picture_type, without_metadata
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import
from shoutan_gateway.tournaments.lookup import get_tournament


async def start_import(
    runtime: Runtime, tournament_id: UUID, filename: str, content: bytes, options: ImportOptions
) -> UUID:
    await get_tournament(runtime.db, tournament_id, drafts_too=True)
    if len(content) > MAX_UPLOAD_BYTES:
        raise TooLarge("文件太大了，最多 10 MB。")
    job = ImportFile(
        tournament_id=tournament_id,
        filename=filename.replace("\0", "")[-255:],
        **options.model_dump(include=set(ImportOptions.model_fields)),
    )
    await runtime.bus.store_upload(job.id, await asyncio.to_thread(without_metadata, content))
    async with runtime.db.transaction() as tx:
        await tx.add(imports.row_for(job))
        await runtime.send(tx, job)
    return job.id


async def history(db: Queries, tournament_id: UUID, limit: int, offset: int) -> list[Import]:
    await get_tournament(db, tournament_id, drafts_too=True)
    newest = (
        select(Import).where(Import.tournament_id == tournament_id).order_by(col(Import.created_at).desc())
    )
    return [Import(**row._mapping) for row in await db.rows(newest.limit(limit).offset(offset))]


async def source_file(runtime: Runtime, row: Import) -> Response:
    """Only pictures are shown in place: an `.xls` may be a web page, which must not run on this site."""
    if row.job is None:
        raise NotFound("这条记录没有文件。")
    content = await runtime.bus.read_upload(row.id)
    picture = picture_type(content)
    disposition = f"{'inline' if picture else 'attachment'}; filename*=UTF-8''{quote(row.filename, safe='')}"
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return Response(content, media_type=picture or "application/octet-stream", headers=headers)
