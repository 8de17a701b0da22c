"""Waiting a while for a job's result to reach its row."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

Found = TypeVar("Found")


async def wait_for(look: Callable[[], Awaitable[Found | None]], seconds: float) -> Found | None:
    deadline, pause = time.monotonic() + seconds, 0.02
    while (found := await look()) is None and time.monotonic() < deadline:
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, 0.5)
    return found
