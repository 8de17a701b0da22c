"""Users' bearer tokens, which are stored only as hashes."""

import hashlib
import secrets
from datetime import timedelta
from uuid import UUID

from sqlalchemy import text
from sqlmodel import col, delete

from shoutan_common.db import Queries
from shoutan_common.tables import now
from shoutan_common.tables.accounts import Login

LIFETIME = timedelta(days=90)

_OWNER = text("SELECT user_id FROM logins WHERE token_hash = :hash AND expires_at > now()")


def digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def new_token() -> str:
    return secrets.token_urlsafe(32)


async def issue_token(db: Queries, user_id: UUID) -> str:
    token = new_token()
    await db.add(Login(token_hash=digest(token), user_id=user_id, expires_at=now() + LIFETIME))
    return token


async def owner_of(db: Queries, token: str) -> UUID | None:
    user_id: UUID | None = await db.value(_OWNER, {"hash": digest(token)})
    return user_id


async def revoke_token(db: Queries, token: str) -> None:
    await db.execute(delete(Login).where(col(Login.token_hash) == digest(token)))
