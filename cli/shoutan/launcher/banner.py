"""What `shoutan up` prints."""

import os
import shlex
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from shoutan.launcher.home import Home
from shoutan_common.settings import Settings


def say(text: str) -> None:
    with suppress(OSError):  # A closed terminal is no reason to stop the event.
        print(text, flush=True)


def print_banner(settings: Settings, home: Home, example: str | None) -> None:
    lines = {
        "Address": "  ".join(_addresses(settings)),
        "Admin token": "SHOUTAN_ADMIN_TOKEN" if settings.admin_token else home.secret_path("admin-token"),
        "Logs": home.folder("logs"),
        "Model": settings.llm_model or "none, so answers are plain facts, and free",
    }
    if example:
        lines["Try"] = f"{_command(home)} ask {example}"
    table = "\n".join(f"  {label:<12} {value}" for label, value in lines.items())
    say(f"\nShoutan is ready. Ctrl-C stops it.\n\n{table}\n")


def _addresses(settings: Settings) -> list[str]:
    addresses = [settings.public_url] if settings.public_url else []
    if settings.host == "0.0.0.0":
        found = (each for card in psutil.net_if_addrs().values() for each in card)
        return addresses + [
            f"http://{each.address}:{settings.port}" for each in found if each.family == socket.AF_INET
        ]
    return [*addresses, settings.local_url]


def _command(home: Home) -> str:
    """How to reach this system from another terminal."""
    script = Path(sys.executable).with_name("shoutan")
    command = "shoutan" if shutil.which("shoutan") == str(script) else shlex.quote(str(script))
    return (
        f"SHOUTAN_HOME={shlex.quote(str(home.path))} {command}" if "SHOUTAN_HOME" in os.environ else command
    )
