"""The admin's controls, and the two logs."""

from typing import Annotated, TypeVar

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from sqlmodel import col

from shoutan_common.db import Condition, Database
from shoutan_common.messages import Text
from shoutan_common.moderation.controls import controls_of
from shoutan_common.moderation.words import fold
from shoutan_common.tables.safety import AuditEntry, ControlsRow, ModerationEntry, Verdict
from shoutan_gateway.auth.guards import admin_only
from shoutan_gateway.dependencies import Db, RuntimeDep

router = APIRouter(tags=["safety"], dependencies=[admin_only])

PAGE_SIZE = 100

Entry = TypeVar("Entry", AuditEntry, ModerationEntry)
Page = Annotated[int, Query(ge=1, le=100_000)]
Words = Annotated[list[Annotated[Text, Field(max_length=50)]], Field(max_length=50_000)]


class Switch(BaseModel):
    enabled: bool


class WordLists(BaseModel):
    risky: Words = Field(description="Refused in a question; an answer that has one is replaced.")
    review: Words = Field(default=[], description="Let through and logged.")


@router.put("/api/admin/ai-switch")
async def set_switch(runtime: RuntimeDep, switch: Switch) -> Switch:
    """Turning it off also ends the answers that are being written."""
    await (await controls_of(runtime)).change(ai_enabled=switch.enabled)
    return switch


@router.get("/api/admin/words")
async def show_words(db: Db) -> WordLists:
    row = await db.find(ControlsRow) or ControlsRow()
    return WordLists(risky=row.risky_words, review=row.review_words)


@router.put("/api/admin/words")
async def set_words(runtime: RuntimeDep, lists: WordLists) -> WordLists:
    """Replaces both lists, leaving out blanks and repeats."""
    risky, review = (list(dict.fromkeys(filter(fold, words))) for words in (lists.risky, lists.review))
    await (await controls_of(runtime)).change(risky_words=risky, review_words=review)
    return WordLists(risky=risky, review=review)


@router.get("/api/admin/moderation-log")
async def moderation_log(db: Db, verdict: Verdict | None = None, page: Page = 1) -> list[ModerationEntry]:
    return await _newest(db, ModerationEntry, page, verdict is None or ModerationEntry.verdict == verdict)


@router.get("/api/admin/audit-log")
async def audit_log(db: Db, page: Page = 1) -> list[AuditEntry]:
    return await _newest(db, AuditEntry, page)


async def _newest(db: Database, table: type[Entry], page: int, *where: Condition) -> list[Entry]:
    newest = col(table.created_at).desc()
    return await db.find_all(table, *where, order_by=newest, limit=PAGE_SIZE, offset=(page - 1) * PAGE_SIZE)
