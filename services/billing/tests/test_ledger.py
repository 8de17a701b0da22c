import asyncio
import random
from decimal import Decimal
from uuid import UUID, uuid4

import pytest
from asyncpg import PostgresError
from sqlalchemy import text

from shoutan_billing.audit import mismatched_wallets
from shoutan_common.coins import charge_turn, open_wallet, place_hold
from shoutan_common.llm.agents import DIGEST
from shoutan_common.llm.errors import BudgetSpent
from shoutan_common.messages.billing import Account, TurnEnded
from shoutan_common.runtime import open_runtime
from shoutan_common.tables.billing import CostRecord, Hold, LedgerEntry, Wallet
from shoutan_common.tables.jobs import JobRow
from shoutan_testing.client import eventually
from shoutan_testing.model import Say


async def take_turn(runtime, user_id, cost, turn_id=None):
    """What the turn was charged, or None if the user could not pay for it."""
    turn_id = turn_id or uuid4()
    async with runtime.db.transaction() as tx:
        if not await place_hold(tx, user_id, turn_id):
            return None
    async with runtime.db.transaction() as tx:
        return await charge_turn(runtime, tx, user_id, turn_id, cost)


async def settled(runtime):
    async def idle():
        return not await runtime.db.find(JobRow, JobRow.ended_at.is_(None))

    await eventually(idle)


@pytest.mark.parametrize("seed", range(3))
async def test_parallel_turns_are_charged_what_they_were_told_even_with_billing_down(system, runtime, seed):
    rng = random.Random(seed)
    wallets = {uuid4(): coins for coins in (0, 1, rng.randrange(2, 12), rng.randrange(12, 60))}
    for user_id, coins in wallets.items():
        await open_wallet(runtime.db, user_id, coins)
    turns = [(user_id, rng.choice([0, 1, 1, 2, 9]), uuid4()) for user_id in wallets for _ in range(15)]
    told = await asyncio.gather(*(take_turn(runtime, *turn) for turn in turns[::2]))
    await system.start("billing")
    told += await asyncio.gather(*(take_turn(runtime, *turn) for turn in turns[1::2]))
    for row in await runtime.db.find_all(JobRow):
        await runtime.bus.publish(TurnEnded(**row.payload))
    await settled(runtime)

    expected = {turn[2]: -coins for turn, coins in zip(turns[::2] + turns[1::2], told, strict=True) if coins}
    assert {entry.turn_id: entry.amount for entry in await runtime.db.find_all(LedgerEntry)} == expected
    assert await mismatched_wallets(runtime.db) == []
    assert await runtime.db.find_all(Hold) == []


async def test_the_last_coin_buys_one_turn_and_the_shortfall_is_recorded(system, runtime):
    await open_wallet(runtime.db, user_id := uuid4(), 1)
    told = await asyncio.gather(*(take_turn(runtime, user_id, 3) for _ in range(30)))
    assert [coins for coins in told if coins is not None] == [1]
    await system.start("billing")
    await settled(runtime)
    [entry] = await runtime.db.find_all(LedgerEntry)
    assert (entry.amount, entry.shortfall) == (-1, 2)
    with pytest.raises(PostgresError, match="append-only"):
        await runtime.db.execute(text("DELETE FROM ledger"))


async def test_an_abandoned_hold_lapses(runtime):
    await open_wallet(runtime.db, user_id := uuid4(), 1)
    async with runtime.db.transaction() as tx:
        await place_hold(tx, user_id, uuid4())
    assert await take_turn(runtime, user_id, 1) is None
    await runtime.db.execute(text("UPDATE holds SET expires_at = now()"))
    assert await take_turn(runtime, user_id, 1) == 1


async def test_the_audit_finds_a_wrong_balance(runtime):
    await runtime.db.add(wallet := Wallet(user_id=uuid4(), welcome_grant=5, balance=6))
    assert await mismatched_wallets(runtime.db) == [str(wallet.user_id)]


async def test_codes_grants_and_refunds_each_count_once(system, runtime):
    await system.start("gateway", "billing")
    admin, guest = await system.admin(), await system.guest()
    user_id, turn_id = (await guest.ok("GET", "/api/wallet"))["user_id"], uuid4()
    await take_turn(runtime, UUID(user_id), 7, turn_id)
    await settled(runtime)
    [code] = (await admin.ok("POST", "/api/admin/top-up-codes", json={"coins": 50}))["codes"]

    for client, path, body in [
        (guest, "/api/wallet/top-up", {"code": code.lower().replace("-", " ")}),
        (admin, "/api/admin/grants", {"id": str(uuid4()), "user_id": user_id, "coins": 20}),
        (admin, "/api/admin/refunds", {"turn_id": str(turn_id)}),
    ]:
        responses = await asyncio.gather(*(client.post(path, json=body) for _ in range(3)))
        assert sorted(response.status_code for response in responses) == [200, 409, 409]
    assert (await guest.post("/api/wallet/top-up", json={"code": "nonsense"})).status_code == 404

    wallet = await guest.ok("GET", "/api/wallet")
    entries = [(entry["kind"], entry["amount"]) for entry in wallet["entries"]]
    assert entries == [("refund", 7), ("grant", 20), ("top_up", 50), ("turn", -7), ("welcome", 100)]
    assert wallet["balance"] == 170
    older = await guest.ok("GET", "/api/wallet", params={"before": wallet["entries"][2]["created_at"]})
    assert older["entries"] == wallet["entries"][3:]


async def test_an_admins_price_and_budget_hold_while_billing_is_down(system, runtime, model):
    await system.start("gateway", **model.settings)
    admin = await system.admin()
    price = {"model": "Scripted", "input_price": "1000", "cached_price": "0.1", "output_price": "0"}
    for yuan in (9, 1.5):
        await admin.ok("PUT", "/api/admin/budget", json={"daily_yuan": yuan})
    await admin.ok("PUT", "/api/admin/prices", json=price)
    model.respond = lambda body: Say("好")

    async def call_from_a_new_process():
        async with open_runtime(system.settings) as worker:
            await worker.models.start(DIGEST, Account()).converse([{"role": "user", "content": "你好"}])

    await call_from_a_new_process()
    await call_from_a_new_process()
    with pytest.raises(BudgetSpent):
        await call_from_a_new_process()

    await system.start("billing")
    await settled(runtime)
    assert (await runtime.db.find(CostRecord)).cached_price == Decimal("0.1")
    [row] = await admin.ok("GET", "/api/admin/costs?by=agent&by=model&by=day&by=tournament")
    assert (row["key"]["agent"], row["calls"], Decimal(row["system_yuan"])) == ("digest", 2, 2)
    assert Decimal((await admin.ok("GET", "/api/admin/budget"))["spent_today"]) == 2


async def test_a_deleted_account_cannot_be_granted_coins(system):
    await system.start("gateway", "billing")
    admin, guest = await system.admin(), await system.guest()
    user_id = (await guest.ok("GET", "/api/wallet"))["user_id"]
    await guest.ok("DELETE", "/api/account")
    assert (await admin.post("/api/admin/grants", json={"user_id": user_id, "coins": 5})).status_code == 404
