"""Alembic without an ini file, so that it works from an installed wheel."""

import io
from collections.abc import Callable
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, func, select

from shoutan_common.db import open_database

MIGRATION_LOCK = 0x5407A9


async def upgrade(url: str) -> None:
    await run_alembic(url, lambda config: command.upgrade(config, "heads"))


async def is_current(url: str) -> bool:
    try:
        await run_alembic(url, command.check)
    except CommandError:
        return False
    return True


async def run_alembic(url: str, action: Callable[[Config], object]) -> None:
    def run(connection: Connection) -> None:
        config = Config(attributes={"connection": connection}, stdout=io.StringIO())
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")))
        action(config)

    async with open_database(url) as database, database.transaction() as tx:
        await tx.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        await tx.connection.core.run_sync(run)
