"""Each process's copy of the AI switch and the word list, so that a turn reads neither from the database."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import text
from sqlalchemy.dialects.postgresql import insert

from shoutan_common.bus.subjects import controls_subject
from shoutan_common.moderation.errors import AiSwitchedOff
from shoutan_common.moderation.words import WordList
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_common.tables.safety import ControlsRow
from shoutan_common.tasks import every

POLL_SECONDS = 1  # For a change whose announcement was lost, or that was made in SQL.

_VERSION = text("SELECT xmin::text FROM controls")  # PostgreSQL changes it with every write to the row.


class Controls:
    def __init__(self, runtime: Runtime) -> None:
        self.ai_enabled = True
        self.risky_words = self.review_words = WordList()
        self._runtime = runtime
        self._version: str | None = None
        self._following = False
        self._starting, self._refreshing = asyncio.Lock(), asyncio.Lock()
        self._running: set[asyncio.Timeout] = set()

    def require_ai(self) -> None:
        if not self.ai_enabled:
            raise AiSwitchedOff

    @asynccontextmanager
    async def while_ai_enabled(self) -> AsyncIterator[None]:
        """Interrupt the block when the switch goes off, whatever it is waiting for."""
        self.require_ai()
        interruption = asyncio.timeout(None)
        try:
            async with interruption:
                self._running.add(interruption)
                yield
        except TimeoutError:
            if interruption.expired():
                raise AiSwitchedOff from None
            raise
        finally:
            self._running.discard(interruption)

    async def change(self, **values: Any) -> None:
        """Set columns of `ControlsRow`, here and in every other process."""
        row = insert(ControlsRow).values(ControlsRow(**values).model_dump())
        await self._runtime.db.execute(row.on_conflict_do_update(index_elements=["only_row"], set_=values))
        await self._refresh()
        await self._runtime.bus.nats.publish(controls_subject())

    async def follow(self) -> None:
        async with self._starting:
            if not self._following:
                await self._refresh()
                await self._runtime.bus.nats.subscribe(controls_subject(), cb=self._refresh)
                polling = asyncio.create_task(every(POLL_SECONDS, self._refresh))
                self._runtime.cleanup.push_async_callback(self._stop, polling)
                self._following = True

    async def _stop(self, polling: asyncio.Task[None]) -> None:
        async with self._refreshing:  # Between two queries, not in the middle of one.
            polling.cancel()

    async def _refresh(self, _announcement: object = None) -> None:
        async with self._refreshing:
            version = await self._runtime.db.value(_VERSION)
            if version == self._version:
                return
            row = await self._runtime.db.find(ControlsRow) or ControlsRow()
            self._version, self.ai_enabled = version, row.ai_enabled
            self.risky_words, self.review_words = WordList(row.risky_words), WordList(row.review_words)
            while self._running and not self.ai_enabled:
                self._running.pop().reschedule(0)


_controls = once_per_runtime(Controls)


async def controls_of(runtime: Runtime) -> Controls:
    controls = _controls(runtime)
    await controls.follow()
    return controls
