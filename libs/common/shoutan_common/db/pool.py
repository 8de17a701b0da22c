"""Connections to PostgreSQL. However the server goes away, callers see one error: `DatabaseAway`."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import asyncpg
import orjson
from sqlalchemy import NullPool
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from shoutan_common.db.connection import Connection, Row
from shoutan_common.errors import BUSY, Unavailable

log = logging.getLogger(__name__)

SIZE = 10
WAIT_SECONDS = 30
# The SQL states of a broken connection, and of a server that is stopping or starting.
_GOING_AWAY = ("08", "57P")
# Otherwise the statement of a dropped connection runs on, and keeps its locks.
_SESSION = {"client_connection_check_interval": "1s"}
_DRIVER_ERRORS = (
    OSError,
    DBAPIError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


class DatabaseAway(Unavailable):
    retry_after = 2

    def __init__(self) -> None:
        super().__init__(BUSY)


class Pool:
    """Taking a connection from SQLAlchemy's own pool costs more than a statement does."""

    def __init__(self, url: str) -> None:
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            # asyncpg reads libpq URLs, sslmode included.
            async_creator=partial(
                asyncpg.connect, url, timeout=5, record_class=Row, server_settings=_SESSION
            ),
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",  # Transactions are begun on the driver.
            hide_parameters=True,
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
        )
        self._idle: list[Connection] = []
        self._places = asyncio.Semaphore(SIZE)
        self._waiting_since: dict[object, float] = {}  # Oldest first.

    @property
    def longest_wait(self) -> float:
        """Seconds for which the first in line has now waited for a connection."""
        now = time.monotonic()
        return now - next(iter(self._waiting_since.values()), now)

    @asynccontextmanager
    async def connection(self, patience: float = 0) -> AsyncIterator[Connection]:
        """`patience` is the seconds to wait for a server that is restarting."""
        connection = await self._take(patience)
        try:
            yield connection
        except Exception as error:
            if connection.driver.is_closed() or str(getattr(error, "sqlstate", "")).startswith(_GOING_AWAY):
                connection.driver.terminate()
                raise _away(error) from error
            raise
        except BaseException:  # Cancelled, and there is no knowing how far its statement got.
            connection.driver.terminate()
            raise
        finally:
            if not connection.driver.is_closed() and connection.driver.is_in_transaction():
                connection.driver.terminate()  # Its ROLLBACK failed: the next caller would never commit.
            self._idle.append(connection)
            self._places.release()

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().core.invalidate()

    async def _take(self, patience: float) -> Connection:
        if self._idle and not self._places.locked() and not self._idle[-1].driver.is_closed():
            await self._places.acquire()
            return self._idle.pop()
        self._waiting_since[waiter := object()] = time.monotonic()
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await self._places.acquire()
                try:
                    return await self._idle_or_new(time.monotonic() + patience)
                except BaseException:
                    self._places.release()
                    raise
        except _DRIVER_ERRORS as error:
            raise _away(error) from error
        finally:
            del self._waiting_since[waiter]

    async def _idle_or_new(self, deadline: float) -> Connection:
        while self._idle:
            if not (connection := self._idle.pop()).driver.is_closed():
                return connection
            await connection.core.invalidate()
        while time.monotonic() < deadline:
            with suppress(*_DRIVER_ERRORS):
                return await Connection.open(self._engine)
            await asyncio.sleep(0.25)
        return await Connection.open(self._engine)


def _away(error: Exception) -> DatabaseAway:
    log.info("the database is out of reach", extra={"cause": repr(getattr(error, "orig", error))})
    return DatabaseAway()
