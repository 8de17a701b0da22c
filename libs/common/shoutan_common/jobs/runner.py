"""Takes one worker's messages from NATS, keeps their leases alive, and republishes those that were lost."""

import asyncio
import logging
from contextlib import suppress
from typing import Generic

from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig
from nats.js.errors import NotFoundError
from prometheus_client import Gauge
from pydantic import ValidationError

from shoutan_common.bus import BUS_ERRORS, TRACE_HEADER
from shoutan_common.bus.streams import once_elected
from shoutan_common.bus.subjects import ROUTES
from shoutan_common.db.pool import DatabaseAway
from shoutan_common.jobs import rows
from shoutan_common.jobs.attempt import ATTEMPTS, attempt
from shoutan_common.jobs.job import Job, M, Worker
from shoutan_common.logs import trace_id
from shoutan_common.runtime import Runtime
from shoutan_common.tasks import background, every

log = logging.getLogger(__name__)

WAITING = Gauge("shoutan_jobs_waiting", "Messages that no worker has taken yet", ["subject"])

FETCH_SECONDS = 2
COUNT_SECONDS = 10
PRUNE_SECONDS = 3_600


class Runner(Generic[M]):
    _next_in_line = 0  # Messages that will be taken in a moment, and so do not count as waiting.

    def __init__(self, runtime: Runtime, worker: Worker[M]) -> None:
        self._runtime = runtime
        self._worker = worker
        self._route = ROUTES[worker.message]
        self._beat = worker.lease / 3
        self._tasks: set[asyncio.Task[None]] = set()
        self._held: dict[rows.Claim, Msg] = {}
        WAITING.labels(self._route.subject)
        # An alert cannot see a counter's first step unless it began at 0.
        for outcome in ("failed", "malformed"):
            ATTEMPTS.labels(self._route.subject, outcome)

    async def declare(self) -> None:
        """Create the durable consumer, or bring it up to date. The job's row counts attempts, not NATS."""
        config = ConsumerConfig(
            durable_name=self._route.consumer,
            filter_subject=self._route.subject,
            ack_policy=AckPolicy.EXPLICIT,
            ack_wait=self._worker.lease,
            max_ack_pending=100_000,
        )
        await once_elected(lambda: self._runtime.bus.jetstream.add_consumer(self._route.stream, config))

    async def run(self) -> None:
        """Work until the service stops, then let running jobs finish or hand them back."""
        jetstream = self._runtime.bus.jetstream
        queue = await jetstream.pull_subscribe_bind(self._route.consumer, self._route.stream)
        async with background(
            every(self._beat, self._heartbeat),
            every(self._beat, self._sweep),
            every(COUNT_SECONDS, self._count_waiting),
            every(PRUNE_SECONDS, lambda: rows.prune(self._runtime.db, self._route.subject)),
        ):
            async with background(self._take_jobs(queue)):
                await self._runtime.stopping.wait()
            with suppress(*BUS_ERRORS):
                await queue.unsubscribe()
            if self._tasks:
                await asyncio.wait(self._tasks, timeout=self._worker.grace)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _take_jobs(self, queue: JetStreamContext.PullSubscription) -> None:
        # Fetch only what can start: a message waiting here would get no heartbeats, and no other replica.
        free = asyncio.Semaphore(self._worker.concurrency)
        while await free.acquire():
            task = asyncio.create_task(self._process(await self._next(queue)))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            task.add_done_callback(lambda _: free.release())

    async def _next(self, queue: JetStreamContext.PullSubscription) -> Msg:
        while True:
            try:
                return (await queue.fetch(1, FETCH_SECONDS))[0]
            except TimeoutError:
                continue
            except BUS_ERRORS:
                await asyncio.sleep(0.2)

    async def _process(self, delivery: Msg) -> None:
        try:
            message = self._worker.message.model_validate_json(delivery.data)
        except ValidationError as error:
            ATTEMPTS.labels(self._route.subject, "malformed").inc()
            faults = error.errors(include_input=False, include_url=False)
            log.error("malformed message dropped", extra={"subject": self._route.subject, "cause": faults})
            return await delivery.term()

        trace_id.set((delivery.headers or {}).get(TRACE_HEADER) or message.id.hex)
        delay: float | None = 0
        try:
            delay = await self._claim_and_attempt(message, delivery)
        except (DatabaseAway, rows.ClaimLost) as error:
            log.warning("job not recorded; it will be delivered again", extra={"cause": repr(error)})
            delay = self._beat / 3
        except Exception:
            log.exception("job not recorded; it will be delivered again")
            delay = self._beat
        finally:
            with suppress(*BUS_ERRORS):
                await (delivery.ack() if delay is None else delivery.nak(delay))

    async def _claim_and_attempt(self, message: M, delivery: Msg) -> float | None:
        db, subject = self._runtime.db, self._route.subject
        claim = await rows.claim(db, subject, message, self._worker.lease)
        if claim is None:
            return None if await rows.has_ended(db, subject, message.id) else self._beat / 3
        self._held[claim] = delivery
        try:
            return await attempt(self._runtime, self._worker, Job(message, claim, self._runtime))
        finally:
            del self._held[claim]

    async def _heartbeat(self) -> None:
        await rows.renew(self._runtime.db, list(self._held), self._worker.lease)
        for delivery in list(self._held.values()):
            await delivery.in_progress()

    async def _sweep(self) -> None:
        """If a row is overdue and yet NATS has nothing waiting, its message was lost."""
        overdue = await rows.overdue(self._runtime.db, self._route.subject, self._beat)
        if overdue and not await self._count_waiting():
            for row in overdue:
                trace_id.set(row.trace_id)
                await self._runtime.bus.publish(self._worker.message.model_validate(row.payload))

    async def _count_waiting(self) -> int:
        try:
            consumer = await self._runtime.bus.jetstream.consumer_info(
                self._route.stream, self._route.consumer
            )
        except NotFoundError:  # NATS has lost its store.
            await self.declare()
            return await self._count_waiting()
        waiting = max((consumer.num_pending or 0) - self._next_in_line, 0)
        WAITING.labels(self._route.subject).set(waiting)
        return waiting
