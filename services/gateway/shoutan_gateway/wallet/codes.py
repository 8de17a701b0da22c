"""Single-use top-up codes."""

import hashlib
import secrets
import textwrap
import unicodedata

from sqlalchemy import insert

from shoutan_common.db import Queries
from shoutan_common.tables.billing import TopUpCode

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # Without the look-alikes 0, O, 1, I and L.
LENGTH = 16


def hash_code(typed: str) -> str:
    """Case, width, spaces and dashes do not matter."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).upper()))
    return hashlib.sha256(code.encode()).hexdigest()


async def issue_codes(db: Queries, coins: int, count: int) -> list[str]:
    plain = ("".join(secrets.choice(ALPHABET) for _ in range(LENGTH)) for _ in range(count))
    codes = ["-".join(textwrap.wrap(code, 4)) for code in plain]
    rows = [TopUpCode(code_hash=hash_code(code), coins=coins).model_dump() for code in codes]
    await db.execute(insert(TopUpCode), rows)
    return codes
