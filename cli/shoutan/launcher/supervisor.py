"""Child processes: started, restarted, stopped in order, and cleared away after a crash."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil

from shoutan.launcher.home import Home
from shoutan_common.errors import SetupError

STOP_SECONDS = 15
RESTART_SECONDS = 1
MAX_LOG_BYTES = 20 * 1024 * 1024


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    stop_signal: signal.Signals = signal.SIGTERM
    is_server: bool = False  # Servers are stopped after the services that use them.
    options: Mapping[str, Any] = field(default_factory=dict)  # For Popen.


@dataclass
class Child:
    program: Program
    process: subprocess.Popen[bytes]
    born: float


class Supervisor:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.children: dict[str, Child] = {}

    def __enter__(self) -> Self:
        self._stop_recorded()  # Whatever a killed launcher left behind.
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_recorded()
        for child in self.children.values():
            child.process.poll()

    def log_path(self, name: str) -> Path:
        return self._home.folder("logs") / f"{name}.log"

    def start(self, program: Program) -> None:
        with self.log_path(program.name).open("ab") as log:
            try:
                process = subprocess.Popen(
                    program.command,
                    env={**os.environ, **program.environment},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,  # Ctrl-C reaches only the launcher, which stops them in order.
                    **program.options,
                )
            except OSError as error:
                raise SetupError(f"Cannot run {program.command[0]}: {error.strerror}.") from None
        self.children[program.name] = Child(program, process, _birth(process.pid))
        record = [
            (child.process.pid, child.born, child.program.stop_signal, child.program.is_server)
            for child in self.children.values()
        ]
        self._home.write("run/processes.json", json.dumps(record))

    def run(self, program: Program) -> None:
        """Run a program that is meant to end."""
        self.start(program)
        if self.children[program.name].process.wait():
            raise self._failure(program.name, "failed")
        del self.children[program.name]

    def wait_until(self, name: str, is_ready: Callable[[], bool], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not is_ready():
            for other, child in self.children.items():
                if child.process.poll() is not None:
                    raise self._failure(other, "stopped while starting")
            if time.monotonic() > deadline:
                raise self._failure(name, f"was not ready after {seconds:.0f} s")
            time.sleep(0.05)

    def keep_alive(self, say: Callable[[str], None]) -> None:
        while True:
            time.sleep(RESTART_SECONDS)
            for name, child in list(self.children.items()):
                _trim(self.log_path(name))
                if (code := child.process.poll()) is not None:
                    say(f"{name} ended with code {code}; restarting it. Its log is {self.log_path(name)}")
                    self.start(child.program)

    def _failure(self, name: str, what: str) -> SetupError:
        log = self.log_path(name)
        last_words = log.read_text(errors="replace").strip().rpartition("\n")[2]
        return SetupError(f"{name} {what}: {last_words}\nIts log is {log}")

    def _stop_recorded(self) -> None:
        record = self._home.folder("run") / "processes.json"
        entries = json.loads(record.read_text() or "[]") if record.exists() else []
        for servers in (False, True):
            # The birth time tells our process from a stranger that was given its id.
            _stop(
                [
                    (pid, signum)
                    for pid, born, signum, kind in entries
                    if kind == servers and _birth(pid) == born > 0
                ]
            )
        record.unlink(missing_ok=True)


def _trim(log: Path) -> None:
    """Keep one older copy. The child appends, so it carries on at the start of the emptied file."""
    with suppress(OSError):
        if log.stat().st_size > MAX_LOG_BYTES:
            shutil.copy(log, log.with_suffix(".log.1"))
            os.truncate(log, 0)


def _birth(pid: int) -> float:
    """Seconds from boot to the process's start, which clock changes do not move; 0 if it is dead."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            return round(process.create_time() - psutil.boot_time(), 2)
    return 0


def _stop(processes: Sequence[tuple[int, int]]) -> None:
    for pid, signum in processes:
        with suppress(ProcessLookupError):
            os.kill(pid, signum)
    for patience in (STOP_SECONDS, 5):
        deadline = time.monotonic() + patience
        while (alive := [pid for pid, _ in processes if _birth(pid)]) and time.monotonic() < deadline:
            time.sleep(0.02)
        for pid in alive:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
