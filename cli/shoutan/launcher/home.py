"""The data folder, SHOUTAN_HOME."""

import fcntl
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from shoutan_common.errors import SetupError
from shoutan_common.settings import Settings


class AlreadyRunning(SetupError):
    pass


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.addresses = self.path / "run" / "addresses.env"

    def folder(self, name: str) -> Path:
        folder = self.path / name
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def write(self, name: str, text: str) -> Path:
        """Write a file that only its owner can read, whole or not at all."""
        path = self.path / name
        path.parent.mkdir(mode=0o700, exist_ok=True)
        draft = path.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8")
        return draft.replace(path)

    def secret_path(self, name: str) -> Path:
        return self.path / "secrets" / name

    def secret(self, name: str) -> str:
        """Generated on first use, then kept."""
        if not self.secret_path(name).exists():
            self.write(f"secrets/{name}", secrets.token_hex(24) + "\n")
        return self.secret_path(name).read_text().strip()

    @contextmanager
    def announce(self, environment: Mapping[str, str]) -> Iterator[None]:
        """Tell other commands where the running system is."""
        quoted = {name: value.replace("\\", r"\\").replace("'", r"\'") for name, value in environment.items()}
        self.write("run/addresses.env", "".join(f"{name}='{value}'\n" for name, value in quoted.items()))
        try:
            yield
        finally:
            self.addresses.unlink(missing_ok=True)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Held by the one launcher that uses this folder. The kernel frees it however that one ends."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            file = (self.folder("run") / "lock").open("w")
        except OSError as error:
            raise SetupError(f"Cannot use {self.path} as SHOUTAN_HOME: {error.strerror}.") from None
        with file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise AlreadyRunning(f"Shoutan is already running from {self.path}.") from None
            # Servers that root started here would leave files that the owner cannot open.
            if (owner := self.folder("run").stat().st_uid) != os.geteuid():
                raise SetupError(f"{self.path} is the home of another user (uid {owner}). Run this as them.")
            yield


def running_settings() -> Settings:
    """The environment's settings, completed by the addresses of a running `shoutan up`."""
    return Settings.load(Home(Settings.load().home).addresses)
