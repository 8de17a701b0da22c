import asyncio
from contextlib import suppress
from uuid import uuid4

import pytest
from asyncpg import InFailedSQLTransactionError, InterfaceError, UniqueViolationError
from sqlalchemy import insert, select, text

from shoutan_common.db import open_database
from shoutan_common.db.pool import SIZE, DatabaseAway
from shoutan_common.tables.billing import Wallet

OPEN = text("INSERT INTO wallets VALUES (:user_id, 1, 1, now())")


def wallet():
    return Wallet(user_id=uuid4(), welcome_grant=1, balance=1)


async def test_plain_and_built_statements_give_the_same_rows_and_errors(runtime):
    db, first = runtime.db, wallet()
    await db.add(first)
    plain, built = await db.row(text("SELECT * FROM wallets")), await db.row(select(Wallet))
    assert plain._asdict() == built._asdict() == first.model_dump()
    assert (plain.balance, plain[2]) == (1, 1)
    for statement in (OPEN, insert(Wallet)):
        with pytest.raises(UniqueViolationError):
            await db.execute(statement, first.model_dump())


async def test_both_kinds_of_statement_are_undone_with_their_transaction(runtime):
    with suppress(ZeroDivisionError):
        async with runtime.db.transaction() as tx:
            await tx.add(wallet())
            await tx.execute(OPEN, [{"user_id": uuid4()}, {"user_id": uuid4()}])
            assert len(await tx.find_all(Wallet)) == 3
            raise ZeroDivisionError
    assert await runtime.db.find_all(Wallet) == []


async def test_cancelled_work_leaves_no_write_and_costs_no_connection(runtime):
    async def write_and_wait(sleep):
        async with runtime.db.transaction() as tx:
            await tx.add(wallet())
            await tx.execute(sleep)

    for step in range(2 * SIZE):
        sleep = text("SELECT pg_sleep(30)") if step % 2 else select(text("pg_sleep(30)"))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(write_and_wait(sleep), step**2 / 10_000)
    assert await asyncio.gather(*(runtime.db.find_all(Wallet) for _ in range(2 * SIZE))) == [[]] * 2 * SIZE


@pytest.mark.parametrize("kind", [text, lambda sql: select(text(sql.removeprefix("SELECT ")))])
async def test_a_broken_connection_is_reported_and_replaced(runtime, kind):
    with pytest.raises(DatabaseAway):
        await runtime.db.execute(kind("SELECT pg_terminate_backend(pg_backend_pid())"))
    assert await runtime.db.value(kind("SELECT 7")) == 7


async def test_a_transaction_that_could_not_be_undone_is_not_handed_to_the_next_caller(runtime):
    slow = []

    async def two_statements_at_once():
        async with runtime.db.transaction() as tx:
            slow.append(asyncio.create_task(tx.execute(text("SELECT pg_sleep(0.1)"))))
            await asyncio.sleep(0.02)
            await tx.execute(text("SELECT 1"))  # Refused, as is the ROLLBACK after it.

    with pytest.raises(InterfaceError):
        await two_statements_at_once()
    await asyncio.wait(slow)
    await runtime.db.add(wallet())
    async with open_database(runtime.settings.server_url("database")) as other:
        assert len(await other.find_all(Wallet)) == 1


async def test_a_transaction_that_swallowed_an_error_does_not_pass_for_committed(runtime):
    called, first = [], wallet()

    async def call():
        called.append(True)

    async def swallow_an_error():
        async with runtime.db.transaction() as tx:
            await tx.add(first)
            await tx.after_commit(call)
            with suppress(UniqueViolationError):
                await tx.add(first)

    with pytest.raises(InFailedSQLTransactionError):
        await swallow_an_error()
    assert (called, await runtime.db.find_all(Wallet)) == ([], [])


@pytest.mark.parametrize("sleep", [text("SELECT pg_sleep(10)"), select(text("pg_sleep(10)"))])
async def test_cancelled_work_lets_go_of_its_locks(runtime, sleep):
    lock = text("SELECT 1 FROM wallets FOR UPDATE")
    await runtime.db.add(wallet())

    async def lock_and_wait():
        async with runtime.db.transaction() as tx:
            await tx.execute(lock)
            await tx.execute(sleep)

    with pytest.raises(TimeoutError):
        await asyncio.wait_for(lock_and_wait(), 0.3)
    assert await asyncio.wait_for(runtime.db.value(lock), 4) == 1
