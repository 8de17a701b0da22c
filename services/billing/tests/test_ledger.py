import asyncio

from shoutan_common.messages.billing import TurnEnded
from shoutan_common.tables.billing import Wallet
from shoutan_testing.client import eventually


async def test_each_turn_is_settled_once_and_never_below_zero(system, runtime):
    await system.start("gateway", "billing", welcome_coins=10)
    guest = await system.guest()
    user_id = (await runtime.db.find(Wallet)).user_id
    turns = [TurnEnded(user_id=user_id, coins=3) for _ in range(5)]
    await asyncio.gather(*map(runtime.bus.publish, turns * 2))

    async def settled():
        consumer = await runtime.bus.jetstream.consumer_info("events", "events_turn_ended")
        return consumer.num_pending == consumer.num_ack_pending == 0

    await eventually(settled)
    wallet = await guest.ok("GET", "/api/wallet")
    assert sorted(entry["amount"] for entry in wallet["entries"]) == [-3, -3, -3, -1, 10]
    assert wallet["balance"] == (await runtime.db.find(Wallet)).balance == 0
