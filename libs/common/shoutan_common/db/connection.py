"""One connection to PostgreSQL.

SQLAlchemy runs the statements that it builds. Hand-written SQL needs nothing of it, so that goes straight to
asyncpg, for a third of the CPU. Either way, errors are asyncpg's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

import asyncpg
from sqlalchemy import CursorResult, Executable, TextClause
from sqlalchemy.dialects.postgresql.asyncpg import dialect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine
from sqlalchemy.types import NullType

Parameters = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None  # A sequence repeats the statement.

_DIALECT = dialect()  # type: ignore[no-untyped-call]


class Row(asyncpg.Record):
    """Read like SQLAlchemy's rows."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def _asdict(self) -> dict[str, Any]:
        return dict(self.items())

    _mapping = property(_asdict)


class PlainSql(NamedTuple):
    text: str
    names: Sequence[str]  # Of $1, $2 and so on.

    def arguments(self, values: Mapping[str, Any]) -> list[Any]:
        return [values[name] for name in self.names]


@dataclass(frozen=True)
class Connection:
    core: AsyncConnection
    driver: Any

    @classmethod
    async def open(cls, engine: AsyncEngine) -> Self:
        core = await engine.connect()
        return cls(core, (await core.get_raw_connection()).driver_connection)

    async def rows(self, statement: Executable, parameters: Parameters) -> Sequence[Any]:
        if not (sql := _plain(statement)):
            return (await self._built(statement, parameters)).all()
        if isinstance(parameters, Sequence):
            return await self.driver.fetchmany(sql.text, map(sql.arguments, parameters))  # type: ignore[no-any-return]
        return await self.driver.fetch(sql.text, *sql.arguments(parameters or {}))  # type: ignore[no-any-return]

    async def execute(self, statement: Executable, parameters: Parameters) -> int:
        if not (sql := _plain(statement)):
            return (await self._built(statement, parameters)).rowcount
        if isinstance(parameters, Sequence):
            await self.driver.executemany(sql.text, map(sql.arguments, parameters))
            return -1
        count = (await self.driver.execute(sql.text, *sql.arguments(parameters or {}))).rpartition(" ")[2]
        return int(count) if count.isdecimal() else -1

    async def _built(self, statement: Executable, parameters: Parameters) -> CursorResult[Any]:
        try:
            return await self.core.execute(statement, parameters)
        except DBAPIError as error:
            raise error.driver_exception from None


def _plain(statement: Executable) -> PlainSql | None:
    return _compile(statement) if isinstance(statement, TextClause) else None


@lru_cache(maxsize=1_000)
def _compile(statement: TextClause) -> PlainSql | None:
    """None if a parameter has a type, which SQLAlchemy must then convert."""
    compiled = statement.compile(dialect=_DIALECT)
    untyped = all(isinstance(parameter.type, NullType) for parameter in compiled.binds.values())
    return PlainSql(compiled.string, compiled.positiontup or ()) if untyped else None
