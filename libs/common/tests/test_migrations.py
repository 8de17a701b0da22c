from alembic import command
from sqlalchemy import text

from shoutan_common.db.migrate import run_alembic


async def test_the_migrations_build_the_tables_as_declared(settings):
    await run_alembic(settings.server_url("database"), command.check)  # Raises, listing any difference.


async def test_pgvector_is_installed(runtime):
    assert await runtime.db.value(text("SELECT '[0,3]'::vector <-> '[4,0]'")) == 5
