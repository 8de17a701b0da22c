"""An import of regulations, from start to finish. It never publishes anything."""

import asyncio
from hashlib import sha256
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import func, select
from sqlmodel import col, or_

from shoutan_common import imports
from shoutan_common.db import Queries, Transaction
from shoutan_common.errors import InvalidInput
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import TOURNAMENT
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.messages.documents import ImportTournament
from shoutan_common.messages.imports import ImportEnded, ImportFile
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import
from shoutan_common.tables.rulebooks import Draft
from shoutan_common.tables.tournaments import Tournament
from shoutan_extract.documents.agent import try_model
from shoutan_extract.documents.drafting import read_draft
from shoutan_extract.documents.drafting.store import store_draft
from shoutan_extract.documents.drafting.submission import Submission
from shoutan_extract.documents.evidence import letters
from shoutan_extract.documents.recognition import is_outlined_rulebook, may_be_rulebook
from shoutan_extract.documents.sources import Source, read_link, read_uploads

UNNAMED = "未命名赛事"


class NotARulebook(InvalidInput):
    def __init__(self, why: str = "文中找不到主办单位、时间、地点、组别、竞赛办法这类条目。") -> None:
        super().__init__(f"这不像围棋比赛的规程：{why}")


async def import_tournament(runtime: Runtime, job: Job[ImportTournament]) -> None:
    """Make a draft, or bring up to date the one that this source made before."""
    request = job.message
    await imports.begin(runtime.db, Import(id=request.id, kind="tournament"))
    source = await _read_source(runtime, request)
    key = sha256((source.key or letters(source.text)).encode()).hexdigest()

    earlier = await _earlier_draft(runtime.db, key, request.url)
    if earlier and _has_nothing_new(runtime, earlier, source):
        async with job.finish() as tx:
            ended = ImportEnded(import_id=request.id, status="done", summary="已经导入过，内容没有变化。")
            await imports.end(runtime, tx, ended, tournament_id=earlier.tournament_id)
        return

    draft = await _read(runtime, job, source, earlier.tournament_id if earlier else None)
    draft.source_key, draft.source_url = key, request.url
    async with job.finish() as tx:
        await tx.execute(select(func.pg_advisory_xact_lock(func.hashtext(key))))  # Two pastes at once.
        if earlier := await _earlier_draft(tx, key, request.url):
            draft.tournament_id, summary = earlier.tournament_id, "已经导入过，已按现在的内容更新。"
        else:
            name = next((each["value"] for each in draft.findings if _is_name(each)), None)
            await tx.add(Tournament(id=draft.tournament_id, name=name or UNNAMED))
            summary = f"已生成草稿“{name or UNNAMED}”，核对后请发布。"
        await _end(runtime, tx, request.id, draft, summary)


async def fail_tournament(runtime: Runtime, tx: Transaction, request: ImportTournament, reason: str) -> None:
    await imports.fail(runtime, tx, request.id, reason)


async def import_rulebook(runtime: Runtime, job: Job[ImportFile]) -> None:
    """Regulations for a tournament that exists. The text is kept whatever can be read from it."""
    upload = job.message
    source = await read_uploads(runtime.bus, {upload.import_id: upload.filename})
    try:
        draft = await _read(runtime, job, source, upload.tournament_id)
    except NotARulebook as doubt:
        draft = Draft(tournament_id=upload.tournament_id, snapshot=source.text, warnings=[str(doubt)])
    async with job.finish() as tx:
        summary = f"已保存规程，共 {len(source.text)} 字。"
        await _end(runtime, tx, upload.import_id, draft, summary, kind="rulebook")


async def _read_source(runtime: Runtime, request: ImportTournament) -> Source:
    if request.url:
        return await read_link(runtime.bus, request.url)
    if request.files:
        return await read_uploads(runtime.bus, {file.id: file.filename for file in request.files})
    return Source(request.text or "")


async def _read(runtime: Runtime, job: Job[Any], source: Source, tournament_id: UUID | None) -> Draft:
    if not may_be_rulebook(source.text):
        raise NotARulebook
    submitted, why_not = await try_model(runtime, job, TOURNAMENT, Submission, source.text, tournament_id)
    if submitted and submitted.not_a_rulebook:
        raise NotARulebook(submitted.not_a_rulebook)
    if not (submitted or is_outlined_rulebook(source.text)):
        raise NotARulebook

    findings = await asyncio.to_thread(read_draft, source, submitted)
    if not any(finding.value for finding in findings):
        raise NotARulebook("读不出赛事的名称、时间和组别。")
    warnings = [] if submitted else [f"{why_not}草稿里只有程序能确定的内容，其余请手动补充。"]
    return Draft(
        tournament_id=tournament_id or uuid4(),
        snapshot=source.text,
        findings=[finding.model_dump() for finding in findings],
        warnings=source.warnings + warnings,
        read_by_model=bool(submitted),
    )


async def _earlier_draft(db: Queries, key: str, url: str | None) -> Draft | None:
    return await db.find(Draft, or_(col(Draft.source_key) == key, col(Draft.source_url) == (url or "")))


def _has_nothing_new(runtime: Runtime, earlier: Draft, source: Source) -> bool:
    could_read_more = not earlier.read_by_model and endpoints_for(runtime.settings, TOURNAMENT.role)
    return earlier.snapshot == source.text and not could_read_more


def _is_name(finding: dict[str, Any]) -> bool:
    return finding["field"] == "name" and not finding["group"]


async def _end(
    runtime: Runtime, tx: Transaction, import_id: UUID, draft: Draft, summary: str, **columns: Any
) -> None:
    warnings = await store_draft(runtime, tx, draft)
    ended = ImportEnded(import_id=import_id, status="done", summary=summary, warnings=warnings)
    await imports.end(runtime, tx, ended, tournament_id=draft.tournament_id, **columns)
