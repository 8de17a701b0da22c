"""PostgreSQL. Tables are SQLModel classes, but statements run on connections: a session costs far more."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, CursorResult, Executable, insert, select
from sqlalchemy.dialects.postgresql import insert as upsert
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlmodel import SQLModel

from shoutan_common.db.pool import DatabaseAway, Pool
from shoutan_common.settings import unreachable

Record = TypeVar("Record", bound=SQLModel)
Parameters = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
Callback = Callable[[], Awaitable[None]]
Condition = ColumnElement[bool] | bool


class Queries(ABC):
    """What can be asked of the database, inside a transaction or not."""

    @abstractmethod
    async def execute(self, statement: Executable, parameters: Parameters = None) -> CursorResult[Any]: ...

    @abstractmethod
    async def after_commit(self, callback: Callback) -> None:
        """Call back once what was written so far is committed."""

    async def rows(self, statement: Executable, parameters: Parameters = None) -> Sequence[Any]:
        return (await self.execute(statement, parameters)).all()

    async def row(self, statement: Executable, parameters: Parameters = None) -> Any:
        return (await self.execute(statement, parameters)).first()

    async def value(self, statement: Executable, parameters: Parameters = None) -> Any:
        return (await self.execute(statement, parameters)).scalar()

    async def find(self, table: type[Record], *where: Condition) -> Record | None:
        row = await self.row(select(table).where(*where).limit(1))  # type: ignore[arg-type]
        return table(**row._mapping) if row else None

    async def find_all(self, table: type[Record], *where: Condition, order_by: Any = None) -> list[Record]:
        rows = await self.rows(select(table).where(*where).order_by(order_by))  # type: ignore[arg-type]
        return [table(**row._mapping) for row in rows]

    async def add(self, record: SQLModel) -> None:
        await self.execute(insert(type(record)), record.model_dump())

    async def put(self, record: SQLModel) -> None:
        """Add the record, or replace the one that has its primary key."""
        statement = upsert(type(record))
        key = list(statement.table.primary_key)
        replace = statement.on_conflict_do_update(index_elements=key, set_=dict(statement.excluded.items()))
        await self.execute(replace, record.model_dump())


class Transaction(Queries):
    def __init__(self, connection: AsyncConnection) -> None:
        self.connection = connection
        self.callbacks: list[Callback] = []

    async def execute(self, statement: Executable, parameters: Parameters = None) -> CursorResult[Any]:
        return await self.connection.execute(statement, parameters)

    async def after_commit(self, callback: Callback) -> None:
        self.callbacks.append(callback)


class Database(Queries):
    """Each statement commits by itself and gives its connection straight back."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool

    async def execute(self, statement: Executable, parameters: Parameters = None) -> CursorResult[Any]:
        async with self.pool.connection(autocommit=True) as connection:
            return await connection.execute(statement, parameters)

    async def after_commit(self, callback: Callback) -> None:
        await callback()

    @asynccontextmanager
    async def transaction(self, patience: float = 0) -> AsyncIterator[Transaction]:
        """`patience` is the seconds to wait for a server that is restarting."""
        async with self.pool.connection(patience=patience) as connection, connection.begin():
            transaction = Transaction(connection)
            yield transaction
        for callback in transaction.callbacks:
            await callback()


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    database = Database(Pool(url))
    try:
        await database.execute(select(1))
    except (DatabaseAway, ValueError, DBAPIError) as error:
        cause = error.__cause__ or error
        raise unreachable("database", url, getattr(cause, "orig", cause)) from None
    try:
        yield database
    finally:
        await database.pool.close()
