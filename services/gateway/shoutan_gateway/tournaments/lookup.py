from uuid import UUID

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.tables.tournaments import Tournament


async def get_tournament(db: Queries, tournament_id: UUID, *, drafts_too: bool = False) -> Tournament:
    tournament = await db.find(Tournament, Tournament.id == tournament_id)
    if tournament is None or not (tournament.published or drafts_too):
        raise NotFound("找不到这个赛事。")
    return tournament
