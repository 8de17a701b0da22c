"""Chat's way to the facts: a connection that cannot write, and each tournament indexed once a revision."""

import asyncio
from dataclasses import dataclass
from urllib.parse import urlsplit
from uuid import UUID

from shoutan_chat.cards.event import overview
from shoutan_chat.passages import Passages
from shoutan_chat.reading.roster import Roster
from shoutan_common.db import Database, open_database
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_tournament.queries import load_tournament, view_since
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
        self._indexing = asyncio.Lock()  # When a round is posted, hundreds ask at once and one indexes.

    async def open(self) -> None:
        url = self._runtime.settings.server_url("database")
        read_only = f"{url}{'&' if urlsplit(url).query else '?'}default_transaction_read_only=on"
        self.db = await self._runtime.cleanup.enter_async_context(open_database(read_only))

    async def dossier(self, tournament_id: UUID, revision: int | None = None) -> Dossier:
        """A caller that has just read a published tournament's revision is spared the database."""
        if revision is None:
            tournament = await load_tournament(self.db, tournament_id)
        else:
            tournament = await view_since(self.db, tournament_id, revision)
        async with self._indexing:
            dossier: Dossier = tournament.memo.get(Dossier) or await self._index(tournament)
            tournament.memo[Dossier] = dossier
        return dossier

    async def _index(self, tournament: TournamentView) -> Dossier:
        rulebook = await find_rulebook(self.db, tournament.id)
        return Dossier(
            tournament,
            Roster(tournament),
            Passages(rulebook.text if rulebook else ""),
            overview(tournament, known_fields(rulebook) if rulebook else {}),
        )


library_of = once_per_runtime(Library)
