from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from shoutan_common.messages import Text
from shoutan_gateway.auth.guards import public
from shoutan_gateway.dependencies import Db
from shoutan_gateway.pages import render
from shoutan_gateway.parents import wording
from shoutan_gateway.parents.site import SiteDep
from shoutan_gateway.status.routes import status
from shoutan_gateway.tournaments.lookup import Search, find_tournaments
from shoutan_tournament.rulebooks import find_rulebook, known_fields
from shoutan_tournament.rules.regulations import MAX_ROUNDS

router = APIRouter(include_in_schema=False, dependencies=[public])

MAX_TOURNAMENTS = 30
MAX_MATCHES = 20

Words = Annotated[Text, Query(max_length=100)]
RoundNumber = Annotated[int | None, Query(ge=1, le=MAX_ROUNDS)]


@router.get("/")
async def home(db: Db, request: Request, q: Words = "") -> Response:
    found = await find_tournaments(db, Search(q=q, limit=MAX_TOURNAMENTS + 1))
    shown = found[:MAX_TOURNAMENTS]
    return render(request, "parents/home.html", q=q, tournaments=shown, more=len(found) > len(shown))


@router.get("/me")
async def account(request: Request) -> Response:
    return render(request, "parents/account.html")


@router.get("/t/{tournament_id}")
async def standings(site: SiteDep, group: Words = "", round: RoundNumber = None) -> Response:
    chosen = site.tournament.group_or_first(group)
    last_ranked = chosen.standings().after_round if chosen else 0
    after_round = round if round and round < last_ranked else None
    return site.show("", chosen, standings=chosen and chosen.standings(after_round), last_ranked=last_ranked)


@router.get("/t/{tournament_id}/pairings")
async def pairings(site: SiteDep, group: Words = "", round: RoundNumber = None) -> Response:
    chosen = site.tournament.group_or_first(group)
    posted = chosen and (chosen.rounds.get(round) if round else chosen.latest_round)
    return site.show("pairings", chosen, round=posted)


@router.get("/t/{tournament_id}/crosstable")
async def crosstable(site: SiteDep, group: Words = "") -> Response:
    return site.show("crosstable", site.tournament.group_or_first(group))


@router.get("/t/{tournament_id}/promotions")
async def promotions(site: SiteDep) -> Response:
    players = {player.promotion.id: player for player in site.tournament.players if player.promotion}
    return site.show("promotions", listed=[(row, players.get(row.id)) for row in site.tournament.promotions])


@router.get("/t/{tournament_id}/rulebook")
async def rulebook(db: Db, site: SiteDep) -> Response:
    found = await find_rulebook(db, site.tournament.id)
    details = (known_fields(found) if found else {}) | wording.details(site.tournament.info)
    return site.show("rulebook", details=details, paragraphs=wording.paragraphs(found.text if found else ""))


@router.get("/t/{tournament_id}/search")
async def search(site: SiteDep, q: Words = "") -> Response:
    found = site.tournament.search(q)
    return site.show("search", q=q, players=found[:MAX_MATCHES], more=len(found[MAX_MATCHES:]))


@router.get("/t/{tournament_id}/players/{number:path}")
async def player(site: SiteDep, number: Text, group: Words = "") -> Response:
    chosen = site.tournament.group(group or None)
    return site.show("player", chosen, player=chosen.player(number))


@router.get("/t/{tournament_id}/chat")
async def chat(site: SiteDep, group: Words = "", number: Words = "") -> Response:
    chosen = site.tournament.group_or_first(group)
    suggestions = wording.suggestions(chosen, chosen.players.get(number) if chosen else None)
    return site.show("chat", suggestions=suggestions, filing=(await status(site.runtime)).ai_filing)
