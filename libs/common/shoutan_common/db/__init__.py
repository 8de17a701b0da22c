"""PostgreSQL. Tables are SQLModel classes, but statements run on connections: a session costs far more."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any, TypeVar

from asyncpg import InFailedSQLTransactionError
from sqlalchemy import ColumnElement, Executable, insert, select
from sqlalchemy.dialects.postgresql import insert as upsert
from sqlmodel import SQLModel

from shoutan_common.db.connection import Connection, Parameters
from shoutan_common.db.pool import DatabaseAway, Pool
from shoutan_common.settings import unreachable

Record = TypeVar("Record", bound=SQLModel)
Callback = Callable[[], Awaitable[None]]
Condition = ColumnElement[bool] | bool


class Queries(ABC):
    """What can be asked of the database, inside a transaction or not."""

    @abstractmethod
    def _connection(self) -> AbstractAsyncContextManager[Connection]: ...

    @abstractmethod
    async def after_commit(self, callback: Callback) -> None:
        """Call back once what was written so far is committed."""

    async def execute(self, statement: Executable, parameters: Parameters = None) -> int:
        """Returns how many rows were touched; for a repeated statement, -1."""
        async with self._connection() as connection:
            return await connection.execute(statement, parameters)

    async def rows(self, statement: Executable, parameters: Parameters = None) -> Sequence[Any]:
        async with self._connection() as connection:
            return await connection.rows(statement, parameters)

    async def row(self, statement: Executable, parameters: Parameters = None) -> Any:
        return next(iter(await self.rows(statement, parameters)), None)

    async def value(self, statement: Executable, parameters: Parameters = None) -> Any:
        row = await self.row(statement, parameters)
        return row[0] if row else None

    async def find(self, table: type[Record], *where: Condition) -> Record | None:
        return next(iter(await self.find_all(table, *where, limit=1)), None)

    async def find_all(
        self,
        table: type[Record],
        *where: Condition,
        order_by: Any = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> list[Record]:
        wanted = select(table).where(*where).order_by(order_by)  # type: ignore[arg-type]
        return [table(**row._mapping) for row in await self.rows(wanted.limit(limit).offset(offset))]

    async def add(self, record: SQLModel) -> None:
        await self.execute(insert(type(record)), record.model_dump())

    async def put(self, record: SQLModel) -> None:
        """Add the record, or replace the one that has its primary key."""
        statement = upsert(type(record))
        key = list(statement.table.primary_key)
        replace = statement.on_conflict_do_update(index_elements=key, set_=dict(statement.excluded.items()))
        await self.execute(replace, record.model_dump())


class Transaction(Queries):
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.callbacks: list[Callback] = []

    def _connection(self) -> AbstractAsyncContextManager[Connection]:
        return nullcontext(self.connection)

    async def after_commit(self, callback: Callback) -> None:
        self.callbacks.append(callback)

    async def undo(self) -> None:
        """Take back all that was written so far."""
        await self.connection.driver.execute("ROLLBACK AND CHAIN")
        self.callbacks.clear()


class Database(Queries):
    """Each statement commits by itself and gives its connection straight back."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool

    def _connection(self) -> AbstractAsyncContextManager[Connection]:
        return self.pool.connection()

    async def after_commit(self, callback: Callback) -> None:
        await callback()

    @asynccontextmanager
    async def transaction(self, patience: float = 0) -> AsyncIterator[Transaction]:
        """`patience` is the seconds to wait for a server that is restarting."""
        async with self.pool.connection(patience) as connection:
            transaction = Transaction(connection)
            await connection.driver.execute("BEGIN")
            try:
                yield transaction
            except Exception:  # On anything else, such as a cancellation, the pool drops the connection.
                await connection.driver.execute("ROLLBACK")
                raise
            if await connection.driver.execute("COMMIT") != "COMMIT":
                raise InFailedSQLTransactionError("a statement failed, so the transaction was undone")
        for callback in transaction.callbacks:
            await callback()


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    database = Database(Pool(url))
    try:
        await database.execute(select(1))
    except (DatabaseAway, ValueError) as error:
        cause = error.__cause__ or error
        raise unreachable("database", url, getattr(cause, "orig", cause)) from None
    try:
        yield database
    finally:
        await database.pool.close()
