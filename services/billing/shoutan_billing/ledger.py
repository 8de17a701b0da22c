"""The only code that changes a balance."""

from collections.abc import Sequence
from uuid import uuid4

from sqlalchemy import text
from sqlmodel import col, update

from shoutan_common.db import Transaction
from shoutan_common.errors import Conflict, NotFound
from shoutan_common.messages.billing import Credited, GrantCoins, RedeemCode, RefundTurn, TurnEnded
from shoutan_common.runtime import Runtime
from shoutan_common.tables.accounts import User
from shoutan_common.tables.billing import LedgerEntry, TopUpCode

# One statement: it takes no more than the locked balance, a repeat changes nothing, and the hold goes with
# the charge, so its coins are never counted twice or not at all.
_APPEND = text("""
    WITH wallet AS (
        SELECT greatest(:amount, -balance) AS amount FROM wallets WHERE user_id = :user_id FOR UPDATE
    ),
    entry AS (
        INSERT INTO ledger (id, user_id, kind, amount, shortfall, turn_id, note, created_at)
        SELECT :id, :user_id, :kind, amount, :shortfall + amount - :amount, :turn_id, :note, clock_timestamp()
        FROM wallet ON CONFLICT DO NOTHING RETURNING amount
    ),
    released AS (DELETE FROM holds WHERE turn_id = :turn_id AND EXISTS (SELECT FROM wallet))
    UPDATE wallets SET balance = balance + entry.amount FROM entry WHERE user_id = :user_id RETURNING balance
""")


async def settle_turns(runtime: Runtime, turns: Sequence[TurnEnded]) -> None:
    """Never refused: what a wallet cannot cover, the system bears."""
    entries = [
        {"id": uuid4(), "user_id": turn.user_id, "kind": "turn", "amount": -turn.coins}
        | {"shortfall": turn.shortfall, "turn_id": turn.id, "note": ""}
        # Replicas lock wallets in one order, so that they cannot deadlock.
        for turn in sorted(turns, key=lambda turn: turn.user_id)
    ]
    await runtime.db.execute(_APPEND, entries)


async def grant(runtime: Runtime, call: GrantCoins) -> Credited:
    entry = LedgerEntry(id=call.id, user_id=call.user_id, kind="grant", amount=call.coins, note=call.note)
    async with runtime.db.transaction() as tx:
        return await _credit(tx, entry, "这笔赠送已经入账了。")


async def refund(runtime: Runtime, call: RefundTurn) -> Credited:
    async with runtime.db.transaction() as tx:
        paid = await tx.find(LedgerEntry, LedgerEntry.turn_id == call.turn_id, LedgerEntry.kind == "turn")
        if paid is None or not paid.amount:
            raise NotFound("这次问答没有扣过金币，或者还没有结算。")
        entry = LedgerEntry(
            user_id=paid.user_id, kind="refund", amount=-paid.amount, turn_id=call.turn_id, note=call.note
        )
        return await _credit(tx, entry, "这次问答已经退过款了。")


async def redeem(runtime: Runtime, call: RedeemCode) -> Credited:
    this_code = col(TopUpCode.code_hash) == call.code_hash
    async with runtime.db.transaction() as tx:
        use = update(TopUpCode).where(this_code, col(TopUpCode.redeemed_by).is_(None))
        coins = await tx.value(use.values(redeemed_by=call.user_id).returning(col(TopUpCode.coins)))
        used = "这个充值码已经用过了。"
        if coins is None:
            raise (
                Conflict(used)
                if await tx.find(TopUpCode, this_code)
                else NotFound("充值码不对，请再核对一下。")
            )
        return await _credit(tx, LedgerEntry(user_id=call.user_id, kind="top_up", amount=coins), used)


async def _credit(tx: Transaction, entry: LedgerEntry, if_repeated: str) -> Credited:
    if not await tx.find(User, User.id == entry.user_id):  # A deleted account's wallet stays, with no owner.
        raise NotFound("找不到这个用户。")
    balance = await tx.value(_APPEND, entry.model_dump())
    if balance is None:
        raise Conflict(if_repeated)
    return Credited(coins=entry.amount, balance=balance)
