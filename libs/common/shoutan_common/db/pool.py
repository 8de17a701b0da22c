"""Connections to PostgreSQL. However the server goes away, callers see one error: `DatabaseAway`."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import asyncpg
import orjson
from sqlalchemy import event, exc
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from shoutan_common.errors import Unavailable

log = logging.getLogger(__name__)

SIZE = 10
# The SQL states of a broken connection, and of a server that is stopping or starting.
_GOING_AWAY = ("08", "57P")
_CANNOT_CONNECT = (OSError, exc.TimeoutError, exc.DBAPIError, asyncpg.PostgresError, asyncpg.InterfaceError)


class DatabaseAway(Unavailable):
    retry_after = 2

    def __init__(self) -> None:
        super().__init__("服务暂时不可用，请稍后再试。")


class Pool:
    def __init__(self, url: str) -> None:
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=lambda: asyncpg.connect(url, timeout=5),  # It reads libpq URLs, sslmode included.
            pool_size=SIZE,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
        )
        self._autocommit = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        self._waiting_since: dict[object, float] = {}  # Oldest first.
        event.listen(self._engine.sync_engine, "checkout", _replace_if_closed)

    @property
    def longest_wait(self) -> float:
        """Seconds for which the first in line has now waited for a connection."""
        now = time.monotonic()
        return now - next(iter(self._waiting_since.values()), now)

    @asynccontextmanager
    async def connection(
        self, autocommit: bool = False, patience: float = 0
    ) -> AsyncIterator[AsyncConnection]:
        connection = (self._autocommit if autocommit else self._engine).connect()
        await self._check_out(connection, time.monotonic() + patience)
        try:
            yield connection
        except exc.DBAPIError as error:
            state = getattr(error.orig, "sqlstate", None) or ""
            if error.connection_invalidated or state.startswith(_GOING_AWAY):
                raise _away(error) from error
            raise
        except ConnectionError as error:  # The driver lets a socket's own error through.
            raise _away(error) from error
        finally:
            await connection.__aexit__(None, None, None)  # Unlike `close`, it outlasts a cancellation.

    async def close(self) -> None:
        await self._engine.dispose()

    async def _check_out(self, connection: AsyncConnection, deadline: float) -> None:
        self._waiting_since[connection] = time.monotonic()
        try:
            while True:
                try:
                    await connection.start()
                    return
                except _CANNOT_CONNECT as error:
                    if time.monotonic() >= deadline:
                        raise _away(error) from error
                await asyncio.sleep(0.25)
        finally:
            del self._waiting_since[connection]


def _replace_if_closed(connection: Any, *_: object) -> None:
    """A restarted server has closed the idle connections. Seeing that needs no round trip."""
    if connection.driver_connection.is_closed():
        raise exc.DisconnectionError


def _away(error: Exception) -> DatabaseAway:
    log.info("the database is out of reach", extra={"cause": repr(getattr(error, "orig", error))})
    return DatabaseAway()
