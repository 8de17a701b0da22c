from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy import text

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.tables.billing import EntryKind

PAGE = 1_000

# One statement, so that the balance and the entries are of one moment.
_STATEMENT = text("""
    SELECT user_id, balance,
           (SELECT coalesce(sum(coins), 0) FROM holds
            WHERE user_id = :user_id AND (expires_at IS NULL OR expires_at > now())) AS reserved,
           (SELECT coalesce(json_agg(page ORDER BY created_at DESC), '[]') FROM (
                (SELECT kind, amount, turn_id, note, created_at FROM ledger
                 WHERE user_id = :user_id AND created_at < coalesce(:before, timestamptz 'infinity')
                 ORDER BY created_at DESC LIMIT :page)
                UNION ALL
                SELECT 'welcome', welcome_grant, NULL, '', wallets.created_at
                WHERE wallets.created_at < coalesce(:before, timestamptz 'infinity')
                ORDER BY created_at DESC LIMIT :page
           ) page) AS entries
    FROM wallets WHERE user_id = :user_id
""")


class Entry(BaseModel):
    kind: EntryKind | Literal["welcome"]
    amount: int
    turn_id: UUID | None
    note: str
    created_at: datetime


class Statement(BaseModel):
    user_id: UUID
    balance: int
    reserved: int = Field(description="The part of the balance held for turns that are not yet settled.")
    entries: list[Entry] = Field(description="Newest first. For older ones, pass the last time as `before`.")


async def read_statement(db: Queries, user_id: UUID, before: datetime | None = None) -> Statement:
    row = await db.row(_STATEMENT, {"user_id": user_id, "before": before, "page": PAGE})
    if row is None:
        raise NotFound("找不到这个用户。")
    return Statement(**row._mapping)
