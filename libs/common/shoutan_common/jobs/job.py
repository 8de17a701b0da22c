"""What a service writes to handle a message, and what its handler is given."""

import random
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from shoutan_common.db import Transaction
from shoutan_common.jobs import rows
from shoutan_common.messages import Message

if TYPE_CHECKING:
    from shoutan_common.runtime import Runtime

M = TypeVar("M", bound=Message)
HandleMany = Callable[["Runtime", Sequence[M]], Awaitable[None]]

MAX_BACKOFF_SECONDS = 300
RESTART_SECONDS = 8  # Finished work waits this long for the database, rather than be thrown away.


@dataclass
class Job(Generic[M]):
    message: M
    claim: rows.Claim
    _runtime: "Runtime"
    finished: bool = False
    unsent: list[Message] = field(default_factory=list)

    async def send_with_ending(self, message: Message) -> None:
        """Send it in the transaction of `finish`, or by itself if the attempt ends in any other way."""
        self.unsent.append(message)

    @asynccontextmanager
    async def finish(self) -> AsyncIterator[Transaction]:
        """The transaction that also marks the job done: what is written in it is written exactly once."""
        async with self._runtime.db.transaction(RESTART_SECONDS) as tx:
            yield tx
            for message in self.unsent:
                await self._runtime.send(tx, message)
            await rows.end(tx, self.claim, "done")
        self.finished, self.unsent = True, []


@dataclass(frozen=True)
class Worker(Generic[M]):
    """How one kind of message is handled.

    A handler that raises is tried again with back-off, unless its error is a `ShoutanError` that is not
    retryable. When the job fails for good, `on_failure` runs in the transaction that records this, with a
    reason that users may read. Heartbeats need the event loop, so handlers do long computing in a thread.
    """

    message: type[M]
    handle: Callable[["Runtime", Job[M]], Awaitable[None]]
    on_failure: Callable[["Runtime", Transaction, M, str], Awaitable[None]] | None = None
    concurrency: int = 4
    attempts: int = 5
    backoff: float = 1.0  # Seconds before the second attempt; it then doubles.
    lease: float = 9.0  # Seconds of silence after which another worker may take the job.
    grace: float = 10.0  # Seconds that running jobs get to finish at shutdown.
    handle_many: HandleMany[M] | None = None

    @classmethod
    def in_batches(cls, message: type[M], handle_many: HandleMany[M], attempts: int) -> Self:
        """A batch is not claimed, so handling a message twice must do no more than handling it once."""

        async def handle_one(runtime: "Runtime", job: Job[M]) -> None:
            await handle_many(runtime, [job.message])

        return cls(message, handle_one, attempts=attempts, handle_many=handle_many)

    def delay_after(self, attempt: int) -> float:
        return min(self.backoff * 2.0 ** min(attempt - 1, 20), MAX_BACKOFF_SECONDS) * random.uniform(1, 1.25)
