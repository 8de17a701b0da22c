"""The list of tournaments, and one tournament's pages."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from shoutan_common.messages import Text
from shoutan_common.tables.imports import Import
from shoutan_gateway.auth.guards import admin_only
from shoutan_gateway.console.pages import BehindLogin, OwnTournament, Page, PageDep, if_any
from shoutan_gateway.imports.corrections import open_warnings
from shoutan_gateway.imports.uploads import history
from shoutan_gateway.personas.versions import list_versions
from shoutan_gateway.regulations.views import view_draft, view_rulebook
from shoutan_gateway.staff.referees import invited_to
from shoutan_gateway.tournaments.lookup import Search, find_tournaments
from shoutan_tournament.rules.regulations import MAX_ROUNDS
from shoutan_tournament.views import TournamentView

router = APIRouter(prefix="/t/{tournament_id}", route_class=BehindLogin)

PAGE_SIZE = 50
THIS_COMPUTER = {"localhost", "127.0.0.1", "::1", "0.0.0.0"}

GroupName = Annotated[Text, Query(max_length=100)]
RoundNumber = Annotated[int, Query(ge=0, le=MAX_ROUNDS)]
PageNumber = Annotated[int, Query(ge=1, le=10_000, alias="page")]


async def home(page: Page, search: Search) -> Response:
    if not page.staff.is_admin:
        return RedirectResponse(f"/admin/t/{page.staff.tournament_id}")
    found = await find_tournaments(page.runtime.db, search, drafts_too=True)
    return page.show("home", tournaments=found, search=search)


@router.get("")
async def imports(page: PageDep, tournament: OwnTournament, number: PageNumber = 1) -> Response:
    db = page.runtime.db
    rows = await history(db, tournament.id, PAGE_SIZE, (number - 1) * PAGE_SIZE)
    # Every tapped result is a row, so a round's taps would push a doubtful file off the page.
    waiting = await db.find_all(
        Import,
        Import.tournament_id == tournament.id,
        Import.status == "needs_review",
        order_by=Import.created_at,
    )
    pinned = {row.id for row in waiting}
    return page.show(
        "imports",
        tournament=tournament,
        imports=waiting + [row for row in rows if row.id not in pinned],
        paging=(number, len(rows) == PAGE_SIZE),
        warnings=await open_warnings(db, tournament.id),
    )


@router.get("/results")
async def results(
    page: PageDep, tournament: OwnTournament, group: GroupName = "", round: RoundNumber = 0
) -> Response:
    return _show_round(page, "results", tournament, group, round)


@router.get("/print")
async def printout(
    page: PageDep, tournament: OwnTournament, group: GroupName = "", round: RoundNumber = 0
) -> Response:
    return _show_round(page, "print", tournament, group, round)


@router.get("/players")
async def players(page: PageDep, tournament: OwnTournament, group: GroupName = "") -> Response:
    return page.show("players", tournament=tournament, group=tournament.group_or_first(group))


@router.get("/poster")
async def poster(page: PageDep, tournament: OwnTournament) -> Response:
    import segno

    address = f"{page.public_url}/t/{tournament.id}"
    code = segno.make_qr(address, error="m").svg_data_uri(light="#fff", omitsize=True)
    return page.show(
        "poster",
        tournament=tournament,
        address=address,
        code=code,
        guessed=not page.runtime.settings.public_url,
        local=urlsplit(address).hostname in THIS_COMPUTER,
    )


@router.get("/groups", dependencies=[admin_only])
async def groups(page: PageDep, tournament: OwnTournament, group: GroupName = "") -> Response:
    chosen = tournament.find_group(group) or tournament.group_or_first("")  # It may just have been deleted.
    return page.show("groups", tournament=tournament, group=chosen)


@router.get("/draft", dependencies=[admin_only])
async def draft(page: PageDep, tournament: OwnTournament) -> Response:
    return page.show("draft", tournament=tournament, draft=await view_draft(page.runtime.db, tournament.id))


@router.get("/rulebook", dependencies=[admin_only])
async def rulebook(page: PageDep, tournament: OwnTournament) -> Response:
    db = page.runtime.db
    found = await if_any(view_rulebook(db, tournament.id))
    drafted = await if_any(view_draft(db, tournament.id))
    return page.show("rulebook", tournament=tournament, rulebook=found, draft=drafted)


@router.get("/settings", dependencies=[admin_only])
async def settings(page: PageDep, tournament: OwnTournament) -> Response:
    db = page.runtime.db
    return page.show(
        "settings",
        tournament=tournament,
        referees=await invited_to(db, tournament.id),
        personas=await list_versions(db, tournament.id),
        public_url=page.public_url,
    )


def _show_round(page: Page, name: str, tournament: TournamentView, group: str, number: int) -> Response:
    chosen = tournament.group_or_first(group)
    posted = chosen and (chosen.rounds.get(number) if number else chosen.latest_round)
    return page.show(name, tournament=tournament, group=chosen, round=posted)
