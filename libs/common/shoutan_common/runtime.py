"""The connections that a running service holds."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

from shoutan_common import jobs
from shoutan_common.bus import Bus, open_bus
from shoutan_common.db import Database, Queries, open_database
from shoutan_common.llm.meter import Meter
from shoutan_common.llm.models import Models
from shoutan_common.messages import Message
from shoutan_common.settings import Settings

if TYPE_CHECKING:
    from redis.asyncio import Redis


@dataclass
class Runtime:
    settings: Settings
    db: Database
    bus: Bus
    cleanup: AsyncExitStack
    stopping: asyncio.Event = field(default_factory=asyncio.Event)

    @cached_property
    def redis(self) -> "Redis":
        from redis.asyncio import BlockingConnectionPool, Redis  # Most services never load it.

        timeouts = {"timeout": 2, "socket_timeout": 2, "socket_connect_timeout": 2}
        client = Redis.from_pool(
            BlockingConnectionPool.from_url(self.settings.server_url("redis"), **timeouts)
        )
        self.cleanup.push_async_callback(client.aclose)
        return client

    @cached_property
    def models(self) -> Models:
        models = Models(self.settings, Meter(self.db, self.settings, partial(self.send, self.db)))
        self.cleanup.push_async_callback(models.close)
        return models

    async def send(self, db: Queries, message: Message) -> None:
        """Send a job or event once `db`'s writes are committed."""
        await jobs.send(db, self.bus, message)


@asynccontextmanager
async def open_runtime(settings: Settings) -> AsyncIterator[Runtime]:
    async with AsyncExitStack() as cleanup:
        db = await cleanup.enter_async_context(open_database(settings.server_url("database")))
        bus = await cleanup.enter_async_context(open_bus(settings.server_url("nats"), settings))
        yield Runtime(settings, db, bus, cleanup)
