"""What a service writes to handle a message, and what its handler is given."""

import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from shoutan_common.db import Database, Transaction
from shoutan_common.jobs import rows
from shoutan_common.messages import Message

if TYPE_CHECKING:
    from shoutan_common.runtime import Runtime

M = TypeVar("M", bound=Message)

MAX_BACKOFF_SECONDS = 300
RESTART_SECONDS = 8  # Finished work waits this long for the database, rather than be thrown away.


@dataclass
class Job(Generic[M]):
    message: M
    claim: rows.Claim
    _db: Database
    finished: bool = False

    @asynccontextmanager
    async def finish(self) -> AsyncIterator[Transaction]:
        """The transaction that also marks the job done: what is written in it is written exactly once."""
        async with self._db.transaction(RESTART_SECONDS) as tx:
            yield tx
            await rows.end(tx, self.claim, "done")
        self.finished = True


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

    def delay_after(self, attempt: int) -> float:
        return min(self.backoff * 2.0 ** min(attempt - 1, 20), MAX_BACKOFF_SECONDS) * random.uniform(1, 1.25)
