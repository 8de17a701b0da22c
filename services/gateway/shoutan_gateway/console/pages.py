"""What every page of the console shares."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar
from uuid import UUID

from fastapi import Depends, Request, Response
from fastapi.routing import APIRoute

from shoutan_common.errors import NotFound, Unauthorized
from shoutan_gateway.auth.guards import StaffDep
from shoutan_gateway.console import wording
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.pages import render
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.views import TournamentView

T = TypeVar("T")


@dataclass(frozen=True)
class Page:
    runtime: RuntimeDep
    request: Request
    staff: StaffDep

    def show(self, name: str, /, **context: object) -> Response:
        context |= {"page": name, "staff": self.staff, "wording": wording}
        return render(self.request, f"console/{name}.html", status_code=200, **context)

    @property
    def public_url(self) -> str:
        return (self.runtime.settings.public_url or str(self.request.base_url)).rstrip("/")


PageDep = Annotated[Page, Depends()]


async def _own_tournament(page: PageDep, tournament_id: UUID) -> TournamentView:
    page.staff.require(tournament_id)
    return await load_tournament(page.runtime.db, tournament_id, drafts_too=True)


OwnTournament = Annotated[TournamentView, Depends(_own_tournament)]


class BehindLogin(APIRoute):
    """A stranger gets the login form at the address they asked for, and is still there after logging in."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_ask(request: Request) -> Response:
            try:
                return await handle(request)
            except Unauthorized:
                return login_page(request, 401)

        return handle_or_ask


def login_page(request: Request, status: int) -> Response:
    return render(request, "console/login.html", status_code=status, staff=None)


async def if_any(lookup: Awaitable[T]) -> T | None:
    try:
        return await lookup
    except NotFound:
        return None
