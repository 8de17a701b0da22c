"""Real servers for the whole test run, emptied for each test."""

import asyncio
import os
from pathlib import Path
from uuid import uuid4

import asyncpg
import hypothesis
import nats
import pytest
import redis

from shoutan.launcher.home import Home
from shoutan.launcher.servers import start_servers
from shoutan.launcher.supervisor import Supervisor
from shoutan_common.db.migrate import upgrade
from shoutan_common.net import free_port
from shoutan_common.runtime import open_runtime
from shoutan_common.settings import Settings
from shoutan_testing.launch import Launch
from shoutan_testing.model import ScriptedModel
from shoutan_testing.system import System
from shoutan_testing.wechat import FakeWeChat

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
    max_examples=60,
)
hypothesis.settings.load_profile("seeded")

# The developer's own settings must not reach a test: they may name a real database or a paid model.
for _name in [name for name in os.environ if name.startswith("SHOUTAN_")]:
    if _name not in ("SHOUTAN_SHARED", "SHOUTAN_CONDA_CHANNEL"):
        del os.environ[_name]


@pytest.fixture(scope="session")
def shared(pytestconfig):
    """The folder of outside data, which is never copied into the project."""
    folder = Path(os.environ.get("SHOUTAN_SHARED") or pytestconfig.rootpath.parent / "shared")
    if not folder.is_dir():
        pytest.skip("no outside data: set SHOUTAN_SHARED to its folder")
    return folder


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("servers"))
    with home.lock(), Supervisor(home) as supervisor:
        started = start_servers(Settings(), home, supervisor, print)
        urls = {name.removeprefix("SHOUTAN_").lower(): url for name, url in started.items()}
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            runner.run(upgrade(urls["database_url"]))
            runner.run(
                _run_sql(urls["database_url"], "ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()")
            )
        yield urls


@pytest.fixture
async def settings(servers, tmp_path):
    """A new, migrated database, an empty NATS and an empty Redis."""
    server, name = servers["database_url"].rpartition("/")[0], f"test_{uuid4().hex}"
    await _run_sql(f"{server}/template1", f"CREATE DATABASE {name} TEMPLATE postgres STRATEGY FILE_COPY")
    async with await nats.connect(servers["nats_url"]) as client:
        for stream in await client.jetstream().streams_info():
            await client.jetstream().delete_stream(stream.config.name)
    with redis.from_url(servers["redis_url"]) as client:
        client.flushall()
    urls = servers | {"database_url": f"{server}/{name}"}
    yield Settings(**urls, home=tmp_path, port=free_port(), admin_token=uuid4().hex)
    await _run_sql(f"{server}/template1", f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
async def runtime(settings):
    async with open_runtime(settings) as opened:
        yield opened


@pytest.fixture
async def system(settings):
    async with System(settings) as opened:
        yield opened


@pytest.fixture
def model():
    with ScriptedModel().running() as scripted:
        yield scripted


@pytest.fixture
def wechat(monkeypatch):
    with FakeWeChat().running() as fake:
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def launch(tmp_path):
    launched = Launch(tmp_path)
    yield launched
    launched.stop()


async def _run_sql(url, *statements):
    connection = await asyncpg.connect(url)
    try:
        for statement in statements:
            await connection.execute(statement)
    finally:
        await connection.close()
