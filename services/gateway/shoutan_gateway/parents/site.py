"""One tournament's pages: their addresses, what they all show, and the cache of finished ones."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated
from urllib.parse import quote
from uuid import UUID

from cachetools import LRUCache
from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse

from shoutan_common.moderation.controls import controls_of
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_gateway.auth.accounts import guests_allowed
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.live.changes import version_of
from shoutan_gateway.pages.rendering import HEADERS, render
from shoutan_gateway.parents import wording
from shoutan_tournament import sentences
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.views import GroupView, PlayerView, TournamentView

CACHE_BYTES = 32 * 2**20


@once_per_runtime
def _finished(runtime: Runtime) -> LRUCache[tuple[object, ...], bytes]:
    """When a round is published, a whole hall asks for the same few pages."""
    return LRUCache(CACHE_BYTES, getsizeof=len)


@dataclass(frozen=True)
class Site:
    runtime: Runtime
    request: Request
    tournament: TournamentView
    chat_open: bool

    def url(self, page: str, group: GroupView | None = None) -> str:
        path = f"/t/{self.tournament.id}/{page}".rstrip("/")
        return f"{path}?group={quote(group.name, safe='')}" if group else path

    def player_url(self, player: PlayerView) -> str:
        return self.url(f"players/{quote(player.number, safe='')}", player.group)

    def show(self, page: str, group: GroupView | None = None, **context: object) -> Response:
        scope, finished = self.request.scope, _finished(self.runtime)
        query = sha256(scope["query_string"]).digest()  # It may be long, and keys are not weighed.
        key = (scope["path"], query, self.tournament.revision, self.chat_open)
        if (html := finished.get(key)) is None:
            html = finished[key] = self._render(page, group, context)
        return HTMLResponse(html, headers=HEADERS)

    def _render(self, page: str, group: GroupView | None, context: dict[str, object]) -> bytes:
        changes = f"/api/tournaments/{self.tournament.id}/changes"
        response = render(
            self.request,
            f"parents/{page or 'standings'}.html",
            status_code=200,
            page=page,
            tournament=self.tournament,
            group=group,
            chat_open=self.chat_open,
            url=self.url,
            player_url=self.player_url,
            changes=f"{changes}?group_id={group.id}" if group else changes,
            version=version_of(self.tournament, group.id if group else None),
            sentences=sentences,
            wording=wording,
            **context,
        )
        return bytes(response.body)


async def _site(runtime: RuntimeDep, request: Request, tournament_id: UUID) -> Site:
    chat_open = guests_allowed(runtime) and (await controls_of(runtime)).ai_enabled
    return Site(runtime, request, await load_tournament(runtime.db, tournament_id), chat_open)


SiteDep = Annotated[Site, Depends(_site)]
