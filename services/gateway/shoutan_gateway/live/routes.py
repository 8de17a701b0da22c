from collections.abc import AsyncIterator
from uuid import UUID

import orjson
from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from shoutan_common.errors import Unavailable
from shoutan_common.runtime import Runtime
from shoutan_gateway.auth.guards import public
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.live.changes import changes_of, version_of
from shoutan_gateway.sse import HEADERS
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.views import TournamentView

router = APIRouter(include_in_schema=False, dependencies=[public])

MAX_LISTENERS = 8_000
SPREAD_MS_EACH = 2  # So that the pages come back at no more than 500 a second.


@router.get("/api/tournaments/{tournament_id}/changes")
async def changes(
    runtime: RuntimeDep, tournament_id: UUID, group_id: UUID | None = None
) -> StreamingResponse:
    """Server-sent events: `version` at once, at each change and every 20 s; `gone` if it is withdrawn.

    When the version differs from the last, wait a random part of `spread_ms`, then fetch the facts again.
    """
    if changes_of(runtime).listeners >= MAX_LISTENERS:
        raise Unavailable("同时在线的人太多，请手动刷新。")
    frames = _frames(runtime, await load_tournament(runtime.db, tournament_id), group_id)
    return StreamingResponse(frames, headers=HEADERS, media_type="text/event-stream")


async def _frames(
    runtime: Runtime, tournament: TournamentView, group_id: UUID | None
) -> AsyncIterator[bytes]:
    with changes_of(runtime).listen(tournament) as channel:
        del tournament  # Or each open page would keep the view of its day alive.
        while channel.tournament and not runtime.stopping.is_set():
            news = channel.news
            version, spread = version_of(channel.tournament, group_id), channel.listeners * SPREAD_MS_EACH
            yield b"event: version\ndata: %b\n\n" % orjson.dumps({"version": version, "spread_ms": spread})
            await news.wait()
        if not channel.tournament:
            yield b"event: gone\ndata: {}\n\n"
