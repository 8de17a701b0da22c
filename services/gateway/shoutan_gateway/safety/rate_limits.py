"""How often one user or one address may act. Counted in Redis, so that every gateway agrees."""

import asyncio
import logging
import time
from dataclasses import dataclass
from ipaddress import IPv6Network, ip_address
from typing import Any, Literal

from fastapi import Depends, Request
from prometheus_client import Counter
from redis import RedisError

from shoutan_common.errors import TooManyRequests
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.settings import EnvironmentSettings
from shoutan_gateway.dependencies import RuntimeDep

log = logging.getLogger(__name__)

REFUSED = Counter("shoutan_rate_limited", "Requests refused for their rate", ["limit"])
UNCOUNTED = Counter("shoutan_rate_uncounted", "Requests let through because Redis was out of reach")

CONNECTIONS = 16  # A full pool raises instead of waiting, which would let a flood pass uncounted.
REST_SECONDS = 5  # After a failure, so that not every request waits for a silent Redis.


@dataclass(frozen=True)
class Limit:
    name: str
    count: int
    seconds: int = 60


# An address may be a whole venue, all of whom ask in the minute after a round is posted.
AI_BY_USER = Limit("ai_by_user", 30)
AI_BY_ADDRESS = Limit("ai_by_address", 3_000)
WRITES_BY_USER = Limit("writes_by_user", 300)
LOGINS_BY_ADDRESS = Limit("logins_by_address", 3_000, seconds=600)
GUESSES_BY_ADDRESS = Limit("guesses_by_address", 60)

# Counts against every key or none, so that one user's refused flood does not use up the venue's share.
_SPEND = """
for i, key in ipairs(KEYS) do
    if tonumber(redis.call('GET', key) or 0) >= tonumber(ARGV[2 * i - 1]) then
        return {i, redis.call('PTTL', key)}
    end
end
for i, key in ipairs(KEYS) do
    if redis.call('INCR', key) == 1 then redis.call('EXPIRE', key, ARGV[2 * i]) end
end
"""


class RateSettings(EnvironmentSettings):
    rate_limits: Literal["on", "off"] = "on"


class RateLimiter:
    def __init__(self, runtime: Runtime) -> None:
        self._on = RateSettings.load().rate_limits == "on"
        self._script = runtime.redis.register_script(_SPEND)
        self._connections = asyncio.Semaphore(CONNECTIONS)
        self._resting_until = 0.0

    async def spend(self, spenders: dict[Limit, object]) -> None:
        """Count one request against each limit, for the user or address beside it."""
        if self._on and (refusal := await self._count(spenders)):
            position, milliseconds = refusal
            seconds = milliseconds // 1000 + 1
            REFUSED.labels(list(spenders)[position - 1].name).inc()
            raise TooManyRequests(f"操作太频繁了，请 {seconds} 秒后再试。", seconds)

    async def _count(self, spenders: dict[Limit, object]) -> Any:
        """Without Redis everyone passes: coins and the daily budget still bound the bill."""
        keys = [f"rate:{limit.name}:{spender}" for limit, spender in spenders.items()]
        bounds = [bound for limit in spenders for bound in (limit.count, limit.seconds)]
        async with self._connections:
            if time.monotonic() >= self._resting_until:
                try:
                    return await self._script(keys, bounds)
                except RedisError as error:
                    self._resting_until = time.monotonic() + REST_SECONDS
                    log.warning("rates are not being counted", extra={"cause": repr(error)})
        UNCOUNTED.inc()
        return None


limiter_of = once_per_runtime(RateLimiter)


def limited(limit: Limit) -> Any:
    """A dependency for a route that needs no login."""

    async def spend(runtime: RuntimeDep, request: Request) -> None:
        await limiter_of(runtime).spend({limit: address_of(request)})

    return Depends(spend)


def address_of(request: Request) -> str:
    """One IPv6 subscriber has a whole /64 to choose from, so that counts as one address."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if address.version == 4:
        return str(address)
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
