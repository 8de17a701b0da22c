"""Tells open pages that a tournament has changed, at one cost in NATS and SQL however many they are."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import UUID

from shoutan_common.db import Database
from shoutan_common.errors import NotFound
from shoutan_common.messages.imports import RoundPublished
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.tasks import repeat_until
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.views import TournamentView

CHECK_SECONDS = 3  # For what sends no event, such as a result or an outlook, and for an event that was lost.
HEARTBEAT_SECONDS = 20


@dataclass
class Channel:
    """One tournament's listeners, who all wait on one event."""

    tournament: TournamentView | None  # None once it is withdrawn.
    listeners: int = 0
    news: asyncio.Event = field(default_factory=asyncio.Event)
    woken_at: float = field(default_factory=time.monotonic)

    def offer(self, latest: TournamentView | None) -> None:
        if not latest or not self.tournament or latest.revision > self.tournament.revision:
            self.tournament = latest
            self.wake()
        elif time.monotonic() - self.woken_at > HEARTBEAT_SECONDS:
            self.wake()

    def wake(self) -> None:
        self.news.set()
        self.news, self.woken_at = asyncio.Event(), time.monotonic()


@dataclass
class Changes:
    db: Database
    channels: dict[UUID, Channel] = field(default_factory=dict)

    @property
    def listeners(self) -> int:
        return sum(channel.listeners for channel in self.channels.values())

    @contextmanager
    def listen(self, tournament: TournamentView) -> Iterator[Channel]:
        channel = self.channels.setdefault(tournament.id, Channel(tournament))
        channel.offer(tournament)
        channel.listeners += 1
        try:
            yield channel
        finally:
            channel.listeners -= 1
            if not channel.listeners:
                del self.channels[tournament.id]

    async def check(self, tournament_id: UUID) -> None:
        if channel := self.channels.get(tournament_id):
            try:
                channel.offer(await load_tournament(self.db, tournament_id))
            except NotFound:
                channel.offer(None)

    async def check_all(self) -> None:
        for tournament_id in list(self.channels):
            await self.check(tournament_id)


def version_of(tournament: TournamentView, group_id: UUID | None) -> str:
    """A group's version stays as it is when another group changes, so that its pages stay too."""
    group = next((each for each in tournament.groups if each.id == group_id), None)
    if group is None:
        return str(tournament.revision)
    return f"{group.revision}.{int(group.outlook is not None)}.{len(tournament.promotions)}"


@once_per_runtime
def changes_of(runtime: Runtime) -> Changes:
    return Changes(runtime.db)


async def relay_changes(runtime: Runtime) -> None:
    changes = changes_of(runtime)
    await runtime.bus.watch(RoundPublished, lambda event: changes.check(event.tournament_id))
    await repeat_until(runtime.stopping, CHECK_SECONDS, changes.check_all)
    for channel in changes.channels.values():
        channel.wake()  # The streams end, and so do not hold up the shutdown.
