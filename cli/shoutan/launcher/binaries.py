"""Finds or downloads the server programs. They are cached once for each user, whatever the home."""

import asyncio
import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from platformdirs import site_cache_path, user_cache_path

from shoutan_common.errors import SetupError

Say = Callable[[str], None]


def cache() -> Path:
    # Under root, PostgreSQL runs as another user, who cannot reach into root's home.
    return site_cache_path("shoutan") if os.geteuid() == 0 else user_cache_path("shoutan")


def postgres_folder(say: Say) -> Path:
    return _cached("postgresql-18", lambda to: _from_conda(to, "postgresql 18.*", "pgvector"), say) / "bin"


def conda_program(name: str, say: Say) -> Path:
    return _cached(name, lambda to: _from_conda(to, name), say) / "bin" / name


def debian_program(name: str, package: str, say: Say) -> Path:
    return _cached(name, lambda to: _from_debian(to, package, name), say) / "bin" / name


def nats_server(say: Say) -> Path:
    if on_path := shutil.which("nats-server"):
        return Path(on_path)
    try:
        return conda_program("nats-server", say)
    except SetupError:  # Not every mirror carries it.
        if not shutil.which("apt-get"):
            raise
        return debian_program("nats-server", "nats-server", say=lambda _: None)


def _cached(name: str, install: Callable[[Path], None], say: Say) -> Path:
    prefix = cache() / name
    marker = prefix / ".complete"
    if marker.exists():
        return prefix
    umask = os.umask(0o022)
    try:
        cache().mkdir(parents=True, exist_ok=True)
        with (cache() / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not marker.exists():
                say(f"Downloading {name} (only this once)")
                shutil.rmtree(prefix, ignore_errors=True)
                install(prefix)
                marker.touch()
    except (SetupError, OSError) as error:
        raise SetupError(
            f"Cannot install {name}: {error}\nCheck the network, or name a server of your own in "
            "SHOUTAN_DATABASE_URL, SHOUTAN_NATS_URL or SHOUTAN_REDIS_URL."
        ) from None
    finally:
        os.umask(umask)
    return prefix


def _from_conda(prefix: Path, *specs: str) -> None:
    import rattler

    async def install() -> None:
        channel = os.environ.get("SHOUTAN_CONDA_CHANNEL") or "conda-forge"
        gateway = rattler.Gateway(cache_dir=cache() / "repodata")
        records = await rattler.solve(
            [channel], specs, gateway, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, prefix, cache_dir=cache() / "packages", show_progress=False)

    try:
        asyncio.run(install())
    except Exception as error:  # rattler's errors share no base class.
        raise SetupError(str(error).strip()) from None


def _from_debian(prefix: Path, package: str, program: str) -> None:
    """Unpack the package with private apt folders, which needs no root and changes nothing."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "lists" / "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", f"-oDir::State::Lists={work / 'lists'}", f"-oDir::Cache={work}"]

        def run(*command: str | Path) -> None:
            done = subprocess.run(command, cwd=work, capture_output=True, text=True)
            if done.returncode:
                raise SetupError(done.stderr.strip().rpartition("\n")[2])

        run(*apt, "update")
        run(*apt, "download", package)
        run("dpkg", "-x", next(work.glob("*.deb")), "unpacked")
        (prefix / "bin").mkdir(parents=True)
        shutil.copy(next(work.glob(f"unpacked/usr/*bin/{program}")), prefix / "bin")
