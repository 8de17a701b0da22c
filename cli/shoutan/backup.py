"""One tar file holds the database, as pg_dump writes it, and every uploaded file."""

import asyncio
import io
import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit
from uuid import UUID

from nats.js.errors import BucketNotFoundError, NotFoundError
from sqlalchemy import text

from shoutan.launcher import binaries
from shoutan.launcher.banner import say
from shoutan.launcher.home import AlreadyRunning, Home, running_settings
from shoutan.launcher.servers import start_servers
from shoutan.launcher.supervisor import Supervisor
from shoutan_common.bus import Bus, open_bus
from shoutan_common.bus.streams import UPLOADS
from shoutan_common.db import open_database
from shoutan_common.errors import NotFound, SetupError
from shoutan_common.settings import Settings

DUMP = "database.dump"
# Another server has other roles, and only pgvector's owner may comment on it.
AS_ANY_USER = ("--no-owner", "--no-acl", "--no-comments")


def back_up(target: Path) -> None:
    """Safe while the system runs: files are stored before the rows that name them, and are read after."""
    with _file_errors(target):
        if target.exists():
            raise SetupError(f"{target} exists. Choose another name.")
    with (
        _file_errors(target),
        _servers() as settings,
        tempfile.TemporaryDirectory(dir=target.parent) as folder,
    ):
        if not asyncio.run(_has_tables(settings)):
            raise SetupError(
                f"There is nothing to back up. Is {settings.home} the right SHOUTAN_HOME? "
                "Run this as the user that runs Shoutan, with its settings."
            )
        dump, draft = Path(folder, DUMP), Path(folder, "backup.tar")
        _postgres(settings, "pg_dump", "--format=custom", f"--file={dump}")
        draft.touch(mode=0o600)
        with tarfile.open(draft, "w") as archive:
            count = asyncio.run(_save_uploads(settings, archive))
            archive.add(dump, DUMP)  # Last, so that a copy that was cut short anywhere cannot be restored.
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
        dump = _unpack_dump(archive, Path(folder))
        if asyncio.run(_has_tables(settings)):
            raise SetupError("The database is not empty. Restore into a new SHOUTAN_HOME, or a new database.")
        count = asyncio.run(_load_uploads(settings, archive))
        _postgres(settings, "pg_restore", "--single-transaction", *AS_ANY_USER, str(dump))
    say(f"Restored the database and {count} files. Start Shoutan as usual.")


def _unpack_dump(archive: tarfile.TarFile, folder: Path) -> Path:
    """Only the bytes: `extract` is safe only with a filter, which Debian 12's Python 3.11.2 lacks."""
    if not (content := archive.extractfile(DUMP)):
        raise KeyError(DUMP)
    with (folder / DUMP).open("wb") as file:
        shutil.copyfileobj(content, file)
    return folder / DUMP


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


async def _has_tables(settings: Settings) -> bool:
    async with open_database(settings.server_url("database")) as db:
        return bool(await db.value(text("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")))


async def _save_uploads(settings: Settings, archive: tarfile.TarFile) -> int:
    async with open_bus(settings.server_url("nats")) as bus:
        for upload_id in await _upload_ids(bus):
            with suppress(NotFound):  # Deleted meanwhile.
                content = await bus.read_upload(upload_id)
                member = tarfile.TarInfo(f"{UPLOADS}/{upload_id}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return len(archive.getmembers())


async def _upload_ids(bus: Bus) -> list[UUID]:
    try:
        store = await bus.jetstream.object_store(UPLOADS)
        return [UUID(stored.name) for stored in await store.list(ignore_deletes=True)]
    except BucketNotFoundError:
        raise SetupError("Shoutan has never used this NATS server. Check SHOUTAN_NATS_URL.") from None
    except NotFoundError:  # Raised for a store with nothing in it.
        return []


async def _load_uploads(settings: Settings, archive: tarfile.TarFile) -> int:
    members = [member for member in archive if member.name.startswith(f"{UPLOADS}/")]
    async with open_bus(settings.server_url("nats"), settings) as bus:
        for member in members:
            if file := archive.extractfile(member):
                await bus.store_upload(UUID(Path(member.name).name), file.read())
    return len(members)
