"""The rules of coins in a storm of turns, with every event delivered twice and billing killed."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import asyncpg
import pytest

from shoutan_common.bus import open_bus
from shoutan_common.bus.subjects import ROUTES
from shoutan_common.messages.billing import TokensSpent, TurnEnded
from shoutan_testing.client import Client, eventually
from shoutan_testing.model import Refuse, Say

BALANCES = [1, 1, 2, 6, 11, 23, 60]
PRICE = {"input_price": 10, "cached_price": 10, "output_price": 10}  # A coin for 1,000 tokens.
COINS = {"cheap": 1, "dear": 8, "broken": 0}  # A dear turn costs more than is held for it.
WAVE = ["cheap", "dear", "broken"] * 2
EVENTS = [ROUTES[TokensSpent], ROUTES[TurnEnded]]


def respond(body):
    coins = COINS[body["messages"][-1]["content"].split()[-1]]
    return Say(["好", "的"], usage=(coins * 1_000 - 100, 50), gap=0.05) if coins else Refuse(400)


@dataclass
class Parent:
    client: Client
    id: str
    funds: int
    conversations: list[str]
    turns: dict = field(default_factory=dict)  # Each turn's id → its question and its `done`.

    async def ask_all_at_once(self, questions):
        answers = await asyncio.gather(*map(self.client.ask, self.conversations, questions))
        for question, answer in zip(questions, answers, strict=True):
            assert answer[-1].name == "done"
            assert answer.text
            self.turns[answer[0].data["id"]] = (question, answer[-1].data)

    @property
    def paid(self):
        return {turn: done["coins"] for turn, (_, done) in self.turns.items() if done["ai_label"]}


@pytest.fixture
async def stack():
    async with AsyncExitStack() as opened:
        yield opened


async def arrive(client, admin, tournament, funds):
    login = await client.ok("POST", "/api/auth/guest")
    client.headers["Authorization"] = f"Bearer {login['token']}"
    user_id = (await client.ok("GET", "/api/account"))["id"]
    if funds > 1:
        await admin.ok("POST", "/api/admin/grants", json={"user_id": user_id, "coins": funds - 1})
    return Parent(client, user_id, funds, [await client.open_conversation(tournament) for _ in WAVE])


async def deliver_twice(bus):
    """Returns how often each event has passed."""
    seen = Counter()

    async def repeat(delivery):
        seen[delivery.data] += 1
        if seen[delivery.data] == 1:
            await bus.jetstream.publish(delivery.subject, delivery.data)

    for route in EVENTS:
        await bus.nats.subscribe(route.subject, cb=repeat)
    await bus.nats.flush()
    return seen


async def kill_billing_mid_charge(launch, db):
    """A lock on the ledger stops billing inside a settlement, where it is then killed."""
    blocked = "SELECT count(*) FROM pg_locks WHERE relation = 'ledger'::regclass AND NOT granted"
    billing = launch.service("billing")
    await eventually(lambda: db.fetchval("SELECT count(*) FROM ledger WHERE kind = 'turn'"))
    async with db.transaction():
        await db.execute("LOCK ledger IN SHARE MODE")
        await eventually(lambda: db.fetchval(blocked))
        billing.kill()


async def consumers_of(bus):
    return [await bus.jetstream.consumer_info(route.stream, route.consumer) for route in EVENTS]


async def all_handled(bus):
    return not any(each.num_pending or each.num_ack_pending for each in await consumers_of(bus))


async def test_every_rule_of_coins_holds(launch, model, stack):
    model.respond = respond
    settings = {f"SHOUTAN_{name.upper()}": value for name, value in model.settings.items()}
    launch.up(**settings, SHOUTAN_WELCOME_COINS="1")
    admin = await stack.enter_async_context(Client(launch.url, launch.admin_token))
    bus = await stack.enter_async_context(open_bus(launch.addresses["SHOUTAN_NATS_URL"]))
    db = await asyncpg.connect(launch.addresses["SHOUTAN_DATABASE_URL"])
    stack.push_async_callback(db.close)

    await admin.ok("PUT", "/api/admin/prices", json=PRICE | {"model": model.provider.model})
    tournament = await admin.create_tournament()
    parents = [
        await arrive(await stack.enter_async_context(Client(launch.url)), admin, tournament, funds)
        for funds in BALANCES
    ]
    seen = await deliver_twice(bus)

    async def storm(parent):
        for questions in (WAVE, WAVE[::-1], ["cheap"] * len(WAVE)):
            await parent.ask_all_at_once(questions)

    await asyncio.gather(kill_billing_mid_charge(launch, db), *map(storm, parents))
    await eventually(lambda: all_handled(bus), 60)

    assert min(seen.values()) >= 2
    deliveries = sum(each.delivered.consumer_seq for each in await consumers_of(bus))
    assert deliveries > seen.total(), "what the killed billing held came again"
    assert await db.fetchval("SELECT count(*) FROM jobs WHERE status = 'failed'") == 0
    assert await db.fetchval("SELECT count(*) FROM holds") == 0
    for parent in parents:
        await check_wallet(parent, db)
    assert await db.fetchval("SELECT sum(shortfall) FROM ledger") > 0

    # One cost record for each call that was answered, and no call for a turn that could not pay.
    recorded = await db.fetch("SELECT turn_id::text FROM costs WHERE agent = 'chat' AND yuan > 0")
    answered = [body for body in model.requests if isinstance(respond(body), Say)]
    assert sorted(turn for (turn,) in recorded) == sorted(turn for each in parents for turn in each.paid)
    assert len(answered) == len(recorded)


async def check_wallet(parent, db):
    entries = await db.fetch(
        "SELECT turn_id::text, -amount, shortfall FROM ledger WHERE kind = 'turn' AND user_id = $1", parent.id
    )
    # Each turn that a model answered is charged once, what `done` said. The others are free.
    assert sorted((turn, coins) for turn, coins, _ in entries) == sorted(parent.paid.items())
    assert sum(done["coins"] for _, done in parent.turns.values()) == sum(parent.paid.values())
    # No coin buys two turns, and what the wallet lacked is the system's shortfall.
    assert parent.paid
    assert min(parent.paid.values()) >= 1
    assert all(coins + shortfall == COINS[parent.turns[turn][0]] for turn, coins, shortfall in entries)

    balance = (await parent.client.ok("GET", "/api/wallet"))["balance"]
    assert balance == parent.funds - sum(parent.paid.values()) >= 0
    assert balance == 1 + await db.fetchval("SELECT sum(amount) FROM ledger WHERE user_id = $1", parent.id)
