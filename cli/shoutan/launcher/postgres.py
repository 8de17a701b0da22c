"""A private PostgreSQL, as root or not."""

import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

from shoutan.launcher import binaries
from shoutan.launcher.home import Home
from shoutan.launcher.supervisor import Program, Supervisor
from shoutan_common.net import free_port

SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "max_connections": "200",
    "shared_buffers": "64MB",
    "io_method": "sync",
    "jit": "off",
}


def start_postgres(home: Home, supervisor: Supervisor, say: binaries.Say) -> str:
    programs = binaries.postgres_folder(say)
    folder = home.folder("postgres")
    password = home.secret("postgres-password")
    seen_as, options = _hand_over(folder)

    if not (folder / "data").exists():
        # Made under another name first, so that an interrupted start leaves no half-made database.
        shutil.rmtree(folder / "new", ignore_errors=True)
        password_file = home.write("postgres/password", password)
        os.chown(password_file, folder.stat().st_uid, -1)
        initdb: list[str | Path] = [programs / "initdb", "-D", seen_as / "new", "-U", "shoutan"]
        initdb += ["--pwfile", seen_as / "password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        supervisor.run(Program("initdb", initdb, options=options))
        password_file.unlink()
        (folder / "new").rename(folder / "data")
    # The home is locked and its leftovers are stopped, so this is stale even if its pid is in use again.
    (folder / "data" / "postmaster.pid").unlink(missing_ok=True)

    port = str(free_port())
    flags = [f"--{name}={value}" for name, value in SETTINGS.items()]
    command: list[str | Path] = [programs / "postgres", "-D", seen_as / "data", "-p", port, *flags]
    supervisor.start(Program("postgres", command, stop_signal=signal.SIGINT, is_server=True, options=options))
    probe = [str(programs / "pg_isready"), "-q", f"--dbname=postgresql://shoutan@127.0.0.1:{port}/postgres"]
    supervisor.wait_until("postgres", lambda: subprocess.run(probe).returncode == 0)
    return f"postgresql://shoutan:{password}@127.0.0.1:{port}/postgres"


def _hand_over(folder: Path) -> tuple[Path, dict[str, Any]]:
    """The path by which PostgreSQL reaches its folder, and how to start it.

    It refuses to run as root, and no other user can walk into a private home. So it runs as `nobody` and is
    handed the folder already open, which leaves the home closed to everyone else.
    """
    if os.geteuid() != 0:
        return folder, {}
    nobody = pwd.getpwnam("nobody")
    if folder.stat().st_uid != nobody.pw_uid:
        for path in (folder, *folder.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid, follow_symlinks=False)
    handle = os.open(folder, os.O_RDONLY)
    options = {
        "user": nobody.pw_uid,
        "group": nobody.pw_gid,
        "extra_groups": [],
        "pass_fds": [handle],
        "cwd": "/",
    }
    return Path(f"/proc/self/fd/{handle}"), options
