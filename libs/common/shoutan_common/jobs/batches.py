"""Takes a worker's messages many at a time, for work that is small, frequent and harmless to repeat."""

import asyncio
import logging
from contextlib import suppress

from nats.aio.msg import Msg
from nats.js import JetStreamContext

from shoutan_common.bus import BUS_ERRORS
from shoutan_common.jobs import rows
from shoutan_common.jobs.attempt import ATTEMPTS
from shoutan_common.jobs.job import M
from shoutan_common.jobs.runner import FETCH_SECONDS, Runner

log = logging.getLogger(__name__)

BATCH = 500
GATHER_SECONDS = 0.5  # A lone message is handled at once. Those close behind it wait this long for company.


class BatchRunner(Runner[M]):
    _next_in_line = BATCH

    async def _take_jobs(self, queue: JetStreamContext.PullSubscription) -> None:
        while True:
            deliveries = [await self._next(queue)]
            if behind := min(deliveries[0].metadata.num_pending, BATCH - 1):
                with suppress(*BUS_ERRORS):
                    deliveries += await queue.fetch(behind, FETCH_SECONDS)
            try:
                await self._process_together(deliveries)
            except Exception as error:  # So that only the message at fault backs off.
                log.warning("batch failed; trying its jobs one by one", extra={"cause": repr(error)})
                for delivery in deliveries:
                    await self._process(delivery)
            if len(deliveries) < BATCH:
                await asyncio.sleep(GATHER_SECONDS)

    async def _process_together(self, deliveries: list[Msg]) -> None:
        assert self._worker.handle_many
        messages = [self._worker.message.model_validate_json(delivery.data) for delivery in deliveries]
        await self._worker.handle_many(self._runtime, messages)
        await rows.end_unclaimed(self._runtime.db, self._route.subject, [message.id for message in messages])
        ATTEMPTS.labels(self._route.subject, "done").inc(len(messages))
        for delivery in deliveries:
            await delivery.ack()
