"""Overload and a vanishing database, as a client meets them."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import asyncpg
import pytest
from sqlalchemy import select, text

from shoutan.services import load_service
from shoutan_common.bus.subjects import ROUTES
from shoutan_common.db import pool
from shoutan_common.errors import Unavailable
from shoutan_gateway import overload
from shoutan_gateway.app import create_app
from shoutan_testing.client import Client, eventually
from shoutan_testing.system import running


@asynccontextmanager
async def database_shut(settings):
    """Its connections are cut, and new ones are refused."""
    server, _, name = settings.server_url("database").rpartition("/")
    other = await asyncpg.connect(f"{server}/template1")
    await other.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    await other.execute(
        "SELECT pg_terminate_backend(pid, 20000) FROM pg_stat_activity WHERE datname = $1", name
    )
    try:
        yield
    finally:
        await other.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        await other.close()


async def test_an_absent_database_gives_503_and_the_next_request_works(system):
    await system.start("gateway")
    client = await system.client()
    async with database_shut(system.settings):
        response = await client.get("/api/tournaments")
    assert (response.status_code, response.headers["Retry-After"]) == (503, "2")
    assert await client.ok("GET", "/api/tournaments") == []


async def test_connections_that_were_closed_while_idle_fail_nobody(runtime):
    await asyncio.gather(*(runtime.db.value(text("SELECT pg_sleep(0.05)")) for _ in range(pool.SIZE)))
    async with database_shut(runtime.settings):
        pass
    assert await asyncio.gather(*(runtime.db.value(select(1)) for _ in range(pool.SIZE))) == [1] * pool.SIZE


async def test_a_transaction_that_is_cut_off_may_be_tried_again(runtime):
    with pytest.raises(Unavailable):
        async with runtime.db.transaction() as tx:
            await tx.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))


async def test_a_patient_transaction_waits_for_the_database(runtime):
    async def patiently():
        async with runtime.db.transaction(patience=60) as tx:
            return await tx.value(select(1))

    async with database_shut(runtime.settings):
        waiting = asyncio.create_task(patiently())
        await eventually(lambda: runtime.db.pool.longest_wait > 0.5)
    assert await waiting == 1


async def test_an_exhausted_pool_refuses_newcomers_and_serves_those_in_line(settings, monkeypatch):
    monkeypatch.setattr(overload, "MAX_POOL_WAIT_SECONDS", 0.1)
    async with running(load_service("gateway"), settings) as runtime, Client(settings.local_url) as client:
        async with AsyncExitStack() as held:
            for _ in range(pool.SIZE):
                await held.enter_async_context(runtime.db.transaction())
            in_line = asyncio.create_task(client.get("/api/tournaments"))
            await eventually(lambda: runtime.db.pool.longest_wait > 0.1)
            refused = await client.get("/api/tournaments")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert (await in_line).status_code == 200
        assert (await client.get("/api/tournaments")).status_code == 200


async def test_a_long_queue_refuses_new_work_until_it_drains(system, runtime, monkeypatch):
    monkeypatch.setitem(overload.MAX_QUEUED, "jobs.import", 2)
    monkeypatch.setattr(overload, "FRESH_SECONDS", 0)
    await system.start("gateway")
    admin = await system.admin()
    form = {"data": {"tournament_id": await admin.create_tournament()}, "files": {"file": ("a.csv", b"1,2")}}

    async def upload():
        return (await admin.post("/api/admin/imports", **form)).status_code

    async def accepted():
        return await upload() == 202

    assert [await upload() for _ in range(3)] == [202, 202, 503]
    assert await runtime.db.value(text("SELECT count(*) FROM imports")) == 2
    await system.start("extract")
    await eventually(accepted, 60)


async def test_the_rule_names_real_paths_and_queues(runtime):
    posts = [path for path, methods in create_app(runtime).openapi()["paths"].items() if "post" in methods]
    assert [ending for ending in overload.FEEDS if not any(path.endswith(ending) for path in posts)] == []
    assert {subject for fed in overload.FEEDS.values() for subject in fed} == set(overload.MAX_QUEUED)
    assert set(overload.MAX_QUEUED) <= {route.subject for route in ROUTES.values()}


async def test_the_openapi_document_describes_errors_as_they_are_sent(system):
    await system.start("gateway")
    admin = await system.admin()
    operation = (await admin.ok("GET", "/openapi.json"))["paths"]["/api/admin/tournaments"]["post"]
    error = await admin.post("/api/admin/tournaments", json={})
    assert operation["responses"].keys() == {"201", "default"}
    described = operation["responses"]["default"]["content"][error.headers["Content-Type"]]
    assert described["schema"]["properties"].keys() == error.json().keys()
