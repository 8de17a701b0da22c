"""Setting coins aside for a turn, so that parallel turns cannot spend the same one.

A hold lasts from the question until billing has settled it. So while billing is down, a user can go on
spending exactly what they have.
"""

from uuid import UUID

from sqlalchemy import text

from shoutan_common.db import Queries, Transaction
from shoutan_common.messages.billing import TurnEnded
from shoutan_common.runtime import Runtime
from shoutan_common.tables.billing import Wallet

HOLD_COINS = 5  # More than a usual turn costs. A dearer one takes the rest, if it is there, when it ends.
NO_COINS = "金币不足，暂时只能提供基本信息。"

# What is free must be read in a later statement than the lock, or it would miss the holds it waited for.
_LOCK = text("SELECT 1 FROM wallets WHERE user_id = :user_id FOR UPDATE")
_FREE = """
    SELECT balance - (SELECT coalesce(sum(coins), 0) FROM holds
                      WHERE user_id = :user_id AND turn_id <> :turn_id
                        AND (expires_at IS NULL OR expires_at > clock_timestamp())) AS coins
    FROM wallets WHERE user_id = :user_id
"""
_PLACE = text(f"""
    INSERT INTO holds (turn_id, user_id, coins, expires_at)
    SELECT :turn_id, :user_id, least(coins, :coins), now() + interval '15 minutes'
    FROM ({_FREE}) free WHERE coins > 0
    ON CONFLICT DO NOTHING RETURNING coins
""")
_SHRINK = text("""
    UPDATE holds SET coins = :coins, expires_at = NULL
    WHERE turn_id = :turn_id AND coins >= :coins AND expires_at > now() + interval '1 minute' RETURNING coins
""")
_GROW = text(f"""
    INSERT INTO holds (turn_id, user_id, coins)
    SELECT :turn_id, :user_id, greatest(least(coins, :coins), 0) FROM ({_FREE}) free
    ON CONFLICT (turn_id) DO UPDATE SET coins = excluded.coins, expires_at = NULL RETURNING coins
""")
_RELEASE = text("DELETE FROM holds WHERE turn_id = :turn_id AND expires_at IS NOT NULL")


async def open_wallet(db: Queries, user_id: UUID, coins: int) -> None:
    await db.add(Wallet(user_id=user_id, welcome_grant=coins, balance=coins))


async def place_hold(tx: Transaction, user_id: UUID, turn_id: UUID) -> bool:
    """Whether the user can pay for this turn. If not, it must not call a model."""
    await tx.execute(_LOCK, {"user_id": user_id})
    return bool(await tx.value(_PLACE, {"user_id": user_id, "turn_id": turn_id, "coins": HOLD_COINS}))


async def release_hold(db: Queries, turn_id: UUID) -> None:
    """The turn is free."""
    await db.execute(_RELEASE, {"turn_id": turn_id})


async def charge_turn(runtime: Runtime, tx: Transaction, user_id: UUID, turn_id: UUID, coins: int) -> int:
    """Call in the transaction that ends the turn. Returns exactly what the ledger will charge."""
    if not coins:
        await release_hold(tx, turn_id)
        return 0
    turn = {"user_id": user_id, "turn_id": turn_id, "coins": coins}
    charged: int | None = await tx.value(_SHRINK, turn)
    if charged is None:
        await tx.execute(_LOCK, turn)
        charged = await tx.value(_GROW, turn) or 0
    await runtime.send(tx, TurnEnded(id=turn_id, user_id=user_id, coins=charged, shortfall=coins - charged))
    return charged
