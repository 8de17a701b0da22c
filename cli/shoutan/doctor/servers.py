"""The checks of the servers and services. Each raises a `SetupError` that names the fix."""

from contextlib import suppress

from nats.js.errors import NotFoundError
from redis.asyncio import Redis, RedisError
from sqlalchemy import text

from shoutan.services import SERVICES
from shoutan_common.bus import open_bus
from shoutan_common.db import open_database
from shoutan_common.db.migrate import is_current
from shoutan_common.errors import SetupError
from shoutan_common.settings import Settings, unreachable


async def _database(settings: Settings) -> None:
    url = settings.server_url("database")
    async with open_database(url) as db:
        if not await db.value(text("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'")):
            raise SetupError("The server lacks pgvector. Install that extension.")
    if not await is_current(url):
        raise SetupError("The schema is not this version's. Run `shoutan migrate`.")


async def _nats(settings: Settings) -> None:
    url = settings.server_url("nats")
    async with open_bus(url) as bus:
        found = bus.nats.connected_server_version
        if (found.major, found.minor, found.patch) < (2, 9, 10):
            raise SetupError("Upgrade nats-server to 2.9.10 or later.")
        with suppress(NotFoundError):  # No service has started yet.
            if "," in url and (await bus.jetstream.stream_info("jobs")).config.num_replicas == 1:
                raise SetupError("The cluster keeps one copy. Give every service SHOUTAN_NATS_REPLICAS=3.")


async def _redis(settings: Settings) -> None:
    url = settings.server_url("redis")
    try:
        async with Redis.from_url(url, socket_timeout=3) as client:
            await client.ping()
    except (RedisError, ValueError) as error:
        raise unreachable("redis", url, error) from None


async def _services(settings: Settings) -> None:
    async with open_bus(settings.server_url("nats")) as bus:
        if silent := [name for name in SERVICES if not await bus.is_answering(name)]:
            raise SetupError(f"No answer from {', '.join(silent)}. Start them, or read their logs.")


CHECKS = {"PostgreSQL": _database, "NATS": _nats, "Redis": _redis, "services": _services}
