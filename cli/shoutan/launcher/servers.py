"""Starts each server that has no URL, on loopback, with a free port and a generated password."""

import socket
from urllib.parse import urlsplit

from shoutan.launcher import binaries
from shoutan.launcher.home import Home
from shoutan.launcher.postgres import start_postgres
from shoutan.launcher.supervisor import Program, Supervisor
from shoutan_common.net import free_port
from shoutan_common.settings import Settings, unreachable

DEFAULT_PORTS = {"database": 5432, "nats": 4222, "redis": 6379}


def start_servers(
    settings: Settings, home: Home, supervisor: Supervisor, say: binaries.Say
) -> dict[str, str]:
    """Returns the settings that name the servers it started."""
    started = {}
    for server, start in (("nats", start_nats), ("redis", start_redis), ("database", start_postgres)):
        if url := getattr(settings, f"{server}_url"):
            _check_reachable(server, url.get_secret_value())
        else:
            started[f"SHOUTAN_{server.upper()}_URL"] = start(home, supervisor, say)
    return started


def start_nats(home: Home, supervisor: Supervisor, say: binaries.Say) -> str:
    port, password = free_port(), home.secret("nats-password")
    config = f'listen: "127.0.0.1:{port}"\nauthorization {{ user: shoutan, password: "{password}" }}\n'
    options = ["--config", str(home.write("run/nats.conf", config)), "-js", "-sd", str(home.folder("nats"))]
    one_thread = {"GOMAXPROCS": "1"}  # Ample for one machine's services; more would only spin.
    _start(
        supervisor, Program("nats", [binaries.nats_server(say), *options], one_thread, is_server=True), port
    )
    return f"nats://shoutan:{password}@127.0.0.1:{port}"


def start_redis(home: Home, supervisor: Supervisor, say: binaries.Say) -> str:
    port, password = free_port(), home.secret("redis-password")
    config = f"bind 127.0.0.1\nport {port}\nrequirepass {password}\n"
    config += "maxmemory 256mb\nmaxmemory-policy volatile-lru\n"
    command = [binaries.conda_program("redis-server", say), home.write("run/redis.conf", config)]
    _start(supervisor, Program("redis", command, is_server=True, options={"cwd": home.folder("redis")}), port)
    return f"redis://:{password}@127.0.0.1:{port}"


def _start(supervisor: Supervisor, program: Program, port: int) -> None:
    supervisor.start(program)
    supervisor.wait_until(program.name, lambda: _knock("127.0.0.1", port) is None)


def _check_reachable(server: str, url: str) -> None:
    if "," in url:  # A cluster may start with a node down; its client will judge.
        return
    try:
        parts = urlsplit(url)
        error = _knock(parts.hostname, parts.port or DEFAULT_PORTS[server]) if parts.hostname else None
    except ValueError:
        raise unreachable(server, url, ValueError("the URL is malformed")) from None
    if error:
        raise unreachable(server, url, error)


def _knock(host: str, port: int) -> OSError | None:
    try:
        socket.create_connection((host, port), timeout=3).close()
    except OSError as error:
        return error
    return None
