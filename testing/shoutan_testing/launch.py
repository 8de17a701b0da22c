"""The real `shoutan` command, as a child process."""

import os
import subprocess
import sys
import time

import psutil
from dotenv import dotenv_values

from shoutan_common.net import free_port


class Launch:
    def __init__(self, folder, command=(sys.executable, "-m", "shoutan")):
        self.home = folder / "数据 home"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {"SHOUTAN_HOME": str(self.home), "SHOUTAN_PORT": str(self.port)}
        self.process = None
        self._command = command
        self._folder = folder
        self._output = folder / "up.txt"

    @property
    def output(self):
        return self._output.read_text()

    @property
    def admin_token(self):
        return (self.home / "secrets" / "admin-token").read_text().strip()

    @property
    def addresses(self):
        return dotenv_values(self.home / "run" / "addresses.env")

    def run(self, *arguments, **environment):
        return subprocess.run(
            **self._options(arguments, environment), capture_output=True, text=True, timeout=120
        )

    def up(self, *arguments, **environment):
        with self._output.open("w") as output:
            options = self._options(["up", *arguments], environment)
            self.process = subprocess.Popen(**options, stdout=output, stderr=output)
        deadline = time.monotonic() + 150
        while "Shoutan is ready" not in self.output:
            assert self.process.poll() is None, self.output
            assert time.monotonic() < deadline, self.output
            time.sleep(0.05)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def service(self, name):
        return next(
            child for child in self.descendants() if is_alive(child) and child.cmdline()[-2:] == ["run", name]
        )

    def process_of(self, name):
        """A service, or one of the servers: nats, redis or postgres."""
        servers = psutil.Process(self.process.pid).children()
        found = (child for child in servers if is_alive(child) and child.name() in (name, f"{name}-server"))
        return next(found, None) or self.service(name)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(60)

    def _options(self, arguments, environment):
        env = os.environ | self.environment | environment
        return {"args": [*self._command, *map(str, arguments)], "env": env, "cwd": self._folder}


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
