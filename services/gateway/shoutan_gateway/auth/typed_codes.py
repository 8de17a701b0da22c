"""Codes that people copy by hand. Each holds 80 random bits."""

import secrets
import unicodedata

from shoutan_gateway.auth.tokens import digest

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, which leaves out the look-alikes.
LOOK_ALIKES = str.maketrans("OIL", "011")


def new_code() -> str:
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(4))


def code_hash(typed: str) -> bytes:
    plain = unicodedata.normalize("NFKC", typed).upper().translate(LOOK_ALIKES)
    return digest("".join(filter(str.isalnum, plain)))
