"""Background tasks that neither outlive their owner nor die of one bad moment."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

log = logging.getLogger(__name__)


@asynccontextmanager
async def background(*loops: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(loop) for loop in loops]
        yield
        # Libraries that use Python 3.11's `wait_for` can swallow a cancellation, so insist.
        while running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running, timeout=0.1)


async def every(seconds: float, action: Callable[[], Awaitable[object]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await action()
        except Exception as error:
            log.warning("periodic task failed", extra={"task": repr(action), "cause": repr(error)})


async def repeat_until(
    stopping: asyncio.Event, seconds: float, action: Callable[[], Awaitable[object]]
) -> None:
    async with background(every(seconds, action)):
        await stopping.wait()
