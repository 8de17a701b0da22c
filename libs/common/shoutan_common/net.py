"""Listening sockets and free ports."""

import secrets
import socket
from contextlib import suppress

from shoutan_common.errors import SetupError

_handed_out: set[int] = set()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=4096)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise SetupError(
            f"Cannot listen on {host}:{port}: {cause}. "
            "Free it, or choose another with SHOUTAN_PORT or SHOUTAN_HOST."
        ) from None


def free_port() -> int:
    """Below the range that the kernel hands to outgoing connections, so that it stays free until used."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _handed_out:
                _handed_out.add(port)
                return port
