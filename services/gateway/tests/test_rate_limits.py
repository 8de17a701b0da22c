import asyncio

import pytest
from fastapi import Request

from shoutan_common.errors import TooManyRequests
from shoutan_common.net import listen
from shoutan_gateway.safety.rate_limits import GUESSES_BY_ADDRESS, Limit, address_of, limiter_of


async def guesses(system, count):
    stranger = await system.client()
    return [await stranger.post("/api/auth/recover", json={"recovery_code": "X"}) for _ in range(count)]


@pytest.mark.parametrize(("setting", "last"), [("on", 429), ("off", 401)])
async def test_guessing_is_limited_unless_limits_are_off(system, monkeypatch, setting, last):
    monkeypatch.setenv("SHOUTAN_RATE_LIMITS", setting)
    await system.start("gateway")
    replies = await guesses(system, GUESSES_BY_ADDRESS.count + 1)

    assert [reply.status_code for reply in replies] == [401] * GUESSES_BY_ADDRESS.count + [last]
    assert ("Retry-After" in replies[-1].headers) == (last == 429)


async def test_one_users_flood_does_not_use_up_the_venues_share(runtime):
    by_user, by_address = Limit("user", 3), Limit("address", 5)

    async def allowed(user):
        tries = (limiter_of(runtime).spend({by_user: user, by_address: "venue"}) for _ in range(300))
        results = await asyncio.gather(*tries, return_exceptions=True)
        assert all(result is None or isinstance(result, TooManyRequests) for result in results)
        return results.count(None)

    assert [await allowed(user) for user in "abc"] == [3, 2, 0]
    assert all([0 < await runtime.redis.ttl(key) <= 60 for key in await runtime.redis.keys("rate:*")])


async def test_people_still_get_in_while_redis_is_down(system):
    with listen("127.0.0.1", 0) as silent:
        await system.start("gateway", redis_url=f"redis://127.0.0.1:{silent.getsockname()[1]}")
        assert await (await system.guest()).ok("GET", "/api/account")


@pytest.mark.parametrize(
    ("host", "address"),
    [("192.0.2.7", "192.0.2.7"), ("::ffff:192.0.2.7", "192.0.2.7"), ("2001:db8::1:2", "2001:db8::/64")],
)
def test_what_counts_as_one_address(host, address):
    assert address_of(Request({"type": "http", "client": (host, 1)})) == address
