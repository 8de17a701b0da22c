"""Chat's way to the facts: a connection that cannot write, and each tournament indexed once a revision."""

import asyncio
from dataclasses import dataclass
from urllib.parse import urlsplit
from uuid import UUID

from cachetools import LRUCache

from shoutan_chat.cards.event import overview
from shoutan_chat.passages import Passages
from shoutan_chat.reading.roster import Roster
from shoutan_common.db import Database, open_database
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.rulebooks import find_rulebook, known_fields
from shoutan_tournament.views import TournamentView


@dataclass(frozen=True)
class Dossier:
    tournament: TournamentView
    roster: Roster
    passages: Passages
    context: str  # The tournament in brief, with the known fields of its rulebook's digest.


class Library:
    db: Database

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._dossiers: LRUCache[UUID, Dossier] = LRUCache(32)
        self._loading = asyncio.Lock()  # When a round is posted, hundreds ask at once and one loads.

    async def open(self) -> None:
        url = self._runtime.settings.server_url("database")
        read_only = f"{url}{'&' if urlsplit(url).query else '?'}default_transaction_read_only=on"
        self.db = await self._runtime.cleanup.enter_async_context(open_database(read_only))

    async def dossier(self, tournament_id: UUID, revision: int | None = None) -> Dossier:
        """A caller that has just read a published tournament's revision is spared the database."""
        if revision is None:
            revision = (await load_tournament(self.db, tournament_id)).revision
        if known := self._current(tournament_id, revision):
            return known
        async with self._loading:
            return self._current(tournament_id, revision) or await self._load(tournament_id)

    def _current(self, tournament_id: UUID, revision: int) -> Dossier | None:
        known = self._dossiers.get(tournament_id)
        return known if known and known.tournament.revision >= revision else None

    async def _load(self, tournament_id: UUID) -> Dossier:
        tournament = await load_tournament(self.db, tournament_id)
        rulebook = await find_rulebook(self.db, tournament_id)
        self._dossiers[tournament_id] = dossier = Dossier(
            tournament,
            Roster(tournament),
            Passages(rulebook.text if rulebook else ""),
            overview(tournament, known_fields(rulebook) if rulebook else {}),
        )
        return dossier


library_of = once_per_runtime(Library)
