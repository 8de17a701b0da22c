"""Every page folder's `static` files, held in memory under an address that changes when they do."""

from functools import cache
from hashlib import sha256
from pathlib import Path

GATEWAY = Path(__file__).parent.parent
MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def assets() -> dict[str, bytes]:
    """`pages/static/api.js` is named `pages/api.js`."""
    files = sorted(file for file in GATEWAY.glob("*/static/*") if file.suffix in MEDIA_TYPES)
    return {f"{file.parent.parent.name}/{file.name}": file.read_bytes() for file in files}


@cache
def edition() -> str:
    """One for all files, since scripts import each other by relative address."""
    return sha256(b"".join(assets().values())).hexdigest()[:10]


def static_url(name: str) -> str:
    if name not in assets():
        raise LookupError(f"no static file is named {name}")
    return f"/static/{edition()}/{name}"
