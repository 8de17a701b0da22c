"""The admin's pages that belong to no tournament."""

from typing import Annotated
from uuid import UUID, uuid4

from fastapi import APIRouter, Query, Response
from sqlmodel import col, select

from shoutan_common.llm.meter import read_tariff
from shoutan_common.moderation.controls import controls_of
from shoutan_common.tables.chat import Conversation, Turn
from shoutan_common.tables.courses import Course
from shoutan_common.tables.tournaments import Tournament
from shoutan_gateway.auth.guards import admin_only
from shoutan_gateway.console.pages import BehindLogin, PageDep, if_any
from shoutan_gateway.console.tournaments import PageNumber
from shoutan_gateway.costs.report import cost_report
from shoutan_gateway.costs.routes import prices
from shoutan_gateway.jobs.routes import MESSAGES, STREAMED, failed_jobs
from shoutan_gateway.personas.versions import list_versions
from shoutan_gateway.safety.routes import PAGE_SIZE, audit_log, moderation_log, show_words
from shoutan_gateway.wallet.statement import read_statement

router = APIRouter(route_class=BehindLogin, dependencies=[admin_only])

_POORLY_RATED = (
    select(Turn.id, Turn.created_at, Turn.question, Turn.answer)
    .add_columns(col(Turn.comment), col(Turn.coins), col(Tournament.name).label("tournament"))
    .select_from(Turn)
    .join(Conversation)
    .join(Tournament)
    .where(col(Turn.rating) == "down")
    .order_by(col(Turn.created_at).desc())
)


@router.get("/assistant")
async def assistant(page: PageDep) -> Response:
    db, enabled = page.runtime.db, (await controls_of(page.runtime)).ai_enabled
    personas, words = await list_versions(db, None), await show_words(db)
    return page.show("assistant", enabled=enabled, personas=personas, words=words)


@router.get("/costs")
async def costs(page: PageDep, days: Annotated[int, Query(ge=1, le=366)] = 7) -> Response:
    db = page.runtime.db
    return page.show(
        "costs",
        days=days,
        by_agent=await cost_report(db, ["agent"], days),
        by_day=await cost_report(db, ["day", "agent"], days),
        tariff=await read_tariff(db, page.runtime.settings),
        prices=await prices(page.runtime),
    )


@router.get("/coins")
async def coins(page: PageDep, user: UUID | None = None) -> Response:
    statement = await if_any(read_statement(page.runtime.db, user)) if user else None
    return page.show("coins", user=user, statement=statement, grant_id=uuid4())


@router.get("/courses")
async def courses(page: PageDep) -> Response:
    return page.show("courses", courses=await page.runtime.db.find_all(Course, order_by=Course.created_at))


@router.get("/ratings")
async def ratings(page: PageDep, number: PageNumber = 1) -> Response:
    turns = await page.runtime.db.rows(_POORLY_RATED.limit(PAGE_SIZE).offset((number - 1) * PAGE_SIZE))
    return page.show("ratings", turns=turns, paging=(number, len(turns) == PAGE_SIZE))


@router.get("/moderation")
async def moderation(page: PageDep, number: PageNumber = 1) -> Response:
    entries = await moderation_log(page.runtime.db, page=number)
    return page.show("moderation", entries=entries, paging=(number, len(entries) == PAGE_SIZE))


@router.get("/audit")
async def audit(page: PageDep, number: PageNumber = 1) -> Response:
    entries = await audit_log(page.runtime.db, number)
    return page.show("audit", entries=entries, paging=(number, len(entries) == PAGE_SIZE))


@router.get("/jobs")
async def jobs(page: PageDep) -> Response:
    streamed = [subject for subject, kind in MESSAGES.items() if kind in STREAMED]
    return page.show("jobs", jobs=await failed_jobs(page.runtime.db), streamed=streamed)
