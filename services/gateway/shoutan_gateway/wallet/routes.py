from datetime import datetime
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import text

from shoutan_gateway.auth.guards import UserId
from shoutan_gateway.dependencies import Db

router = APIRouter(tags=["wallet"])

_ENTRIES = text("""
    SELECT welcome_grant AS amount, NULL AS turn_id, created_at FROM wallets WHERE user_id = :user_id
    UNION ALL
    SELECT amount, turn_id, created_at FROM ledger WHERE user_id = :user_id
    ORDER BY created_at DESC
""")


class Entry(BaseModel):
    amount: int
    turn_id: UUID | None
    created_at: datetime


class Statement(BaseModel):
    balance: int
    entries: list[Entry]


@router.get("/api/wallet")
async def statement(db: Db, user_id: UserId) -> Statement:
    entries = [Entry(**row._mapping) for row in await db.rows(_ENTRIES, {"user_id": user_id})]
    return Statement(balance=sum(entry.amount for entry in entries), entries=entries)
