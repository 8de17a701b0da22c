"""One tar file holds the database, as pg_dump writes it, and every uploaded file."""

import asyncio
import io
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from nats.js.errors import NotFoundError
from sqlalchemy import text

from shoutan.launcher import binaries
from shoutan.launcher.banner import say
from shoutan.launcher.home import AlreadyRunning, Home, running_settings
from shoutan.launcher.servers import start_servers
from shoutan.launcher.supervisor import Supervisor
from shoutan_common.bus import open_bus
from shoutan_common.bus.streams import UPLOADS
from shoutan_common.db import open_database
from shoutan_common.errors import SetupError
from shoutan_common.settings import Settings

DUMP = "database.dump"


def back_up(target: Path) -> None:
    """Safe while the system runs: files are stored before the rows that name them, and are read after."""
    if target.exists():
        raise SetupError(f"{target} exists. Choose another name.")
    with (
        _file_errors(target),
        _servers() as settings,
        tempfile.TemporaryDirectory(dir=target.parent) as folder,
    ):
        dump, draft = Path(folder, DUMP), Path(folder, "backup.tar")
        _postgres(settings, "pg_dump", "--format=custom", f"--file={dump}")
        draft.touch(mode=0o600)
        with tarfile.open(draft, "w") as archive:
            archive.add(dump, DUMP)
            count = asyncio.run(_save_uploads(settings, archive))
        draft.rename(target)
    say(f"Saved the database and {count} files to {target}")


def restore(source: Path) -> None:
    """Only into an empty database, so that it can never destroy anything."""
    with (
        _file_errors(source),
        tarfile.open(source) as archive,
        _servers() as settings,
        tempfile.TemporaryDirectory() as folder,
    ):
        archive.extract(DUMP, folder, filter="data")
        asyncio.run(_require_empty(settings))
        count = asyncio.run(_load_uploads(settings, archive))
        _postgres(settings, "pg_restore", "--single-transaction", "--no-owner", str(Path(folder, DUMP)))
    say(f"Restored the database and {count} files. Start Shoutan as usual.")


@contextmanager
def _servers() -> Iterator[Settings]:
    """Those of a running `shoutan up`, or else started just for this."""
    settings = Settings.load()
    home = Home(settings.home)
    with ExitStack() as stack:
        with suppress(AlreadyRunning):
            stack.enter_context(home.lock())
            supervisor = stack.enter_context(Supervisor(home))
            stack.enter_context(home.announce(start_servers(settings, home, supervisor, say)))
        yield running_settings()


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, KeyError):
        raise SetupError(f"{path} is not a whole Shoutan backup.") from None
    except OSError as error:
        raise SetupError(f"Cannot use {path}: {error.strerror}.") from None


def _postgres(settings: Settings, program: str, *arguments: str) -> None:
    url = settings.server_url("database")
    password = urlsplit(url).password or ""
    # The password goes in the environment, as any user can read a command line.
    done = subprocess.run(
        [
            binaries.postgres_folder(say) / program,
            f"--dbname={url.replace(f':{password}@', '@', 1)}",
            *arguments,
        ],
        env=os.environ | {"PGPASSWORD": unquote(password)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise SetupError(done.stderr.strip())


async def _require_empty(settings: Settings) -> None:
    async with open_database(settings.server_url("database")) as db:
        if await db.value(text("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")):
            raise SetupError("The database is not empty. Restore into a new SHOUTAN_HOME, or a new database.")


async def _save_uploads(settings: Settings, archive: tarfile.TarFile) -> int:
    count = 0
    async with open_bus(settings.server_url("nats")) as bus:
        with suppress(NotFoundError):  # Raised for a store with nothing in it.
            store = await bus.jetstream.object_store(UPLOADS)
            for stored in await store.list(ignore_deletes=True):
                with suppress(NotFoundError):  # Deleted meanwhile.
                    content = (await store.get(stored.name)).data or b""
                    member = tarfile.TarInfo(f"{UPLOADS}/{stored.name}")
                    member.size = len(content)
                    archive.addfile(member, io.BytesIO(content))
                    count += 1
    return count


async def _load_uploads(settings: Settings, archive: tarfile.TarFile) -> int:
    members = [member for member in archive if member.name.startswith(f"{UPLOADS}/")]
    async with open_bus(settings.server_url("nats"), settings) as bus:
        store = await bus.jetstream.object_store(UPLOADS)
        for member in members:
            if file := archive.extractfile(member):
                await store.put(member.name.removeprefix(f"{UPLOADS}/"), file.read())
    return len(members)
