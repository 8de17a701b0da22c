from uuid import UUID

from pydantic import BaseModel, Field
from sqlmodel import col, func

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.messages import Text
from shoutan_common.tables.tournaments import Tournament
from shoutan_tournament.queries import NO_TOURNAMENT


async def get_tournament(db: Queries, tournament_id: UUID, *, drafts_too: bool = False) -> Tournament:
    tournament = await db.find(Tournament, Tournament.id == tournament_id)
    if tournament is None or not (tournament.published or drafts_too):
        raise NotFound(NO_TOURNAMENT)
    return tournament


class Search(BaseModel):
    q: Text = Field(default="", max_length=100, description="Words of the name or the venue.")
    limit: int = Field(default=200, ge=1, le=2_000)
    offset: int = Field(default=0, ge=0, le=1_000_000)


async def find_tournaments(db: Queries, search: Search, *, drafts_too: bool = False) -> list[Tournament]:
    """Newest first."""
    described = func.concat_ws(" ", Tournament.name, Tournament.venue)
    return await db.find_all(
        Tournament,
        drafts_too or Tournament.published,
        *(described.icontains(word, autoescape=True) for word in search.q.split()),
        order_by=col(Tournament.created_at).desc(),
        limit=search.limit,
        offset=search.offset,
    )
