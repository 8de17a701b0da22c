"""One try at a claimed job, and the record of how it went."""

import asyncio
import logging
import time
from typing import Literal

from prometheus_client import Counter, Histogram

from shoutan_common.errors import UNFORESEEN, ShoutanError
from shoutan_common.jobs import rows
from shoutan_common.jobs.job import Job, M, Worker
from shoutan_common.runtime import Runtime

log = logging.getLogger(__name__)

ATTEMPTS = Counter("shoutan_job_attempts", "Attempts at jobs, by how they ended", ["subject", "outcome"])
SECONDS = Histogram(
    "shoutan_job_seconds",
    "Time of one attempt",
    ["subject"],
    buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 500),
)

Outcome = Literal["done", "retried", "refused", "failed"]


class Interrupted(ShoutanError):
    def __init__(self) -> None:
        super().__init__("处理过程被中断，请再试一次。")


async def attempt(runtime: Runtime, worker: Worker[M], job: Job[M]) -> float | None:
    """Returns the seconds until the job should be tried again, or None if it has ended."""
    started = time.perf_counter()
    try:
        if job.claim.attempt > worker.attempts:  # The last attempt died with its process.
            raise Interrupted
        await worker.handle(runtime, job)
        if not job.finished:
            await rows.end(runtime.db, job.claim, "done")
    except rows.ClaimLost:
        raise
    except asyncio.CancelledError:
        await rows.release(runtime.db, job.claim, "the worker shut down", delay=0)
        raise
    except Exception as error:
        return await _retry_or_fail(runtime, worker, job, error)
    finally:
        SECONDS.labels(job.claim.subject).observe(time.perf_counter() - started)
        for message in job.unsent:
            await runtime.send(runtime.db, message)
    _note(job.claim, "done")
    return None


async def _retry_or_fail(runtime: Runtime, worker: Worker[M], job: Job[M], error: Exception) -> float | None:
    cause = f"{type(error).__name__}: {error}".replace("\0", "")
    foreseen = error if isinstance(error, ShoutanError) else None
    if not foreseen:
        log.error("handler raised", exc_info=error)

    if job.claim.attempt < worker.attempts and (not foreseen or foreseen.retryable):
        delay = max(worker.delay_after(job.claim.attempt), (foreseen and foreseen.retry_after) or 0)
        await rows.release(runtime.db, job.claim, cause, delay)
        _note(job.claim, "retried", cause)
        return delay

    # A user's bad file is no reason to wake an operator, nor to be listed for one.
    ending: rows.Ending = "refused" if foreseen and foreseen.status < 500 else "failed"
    async with runtime.db.transaction() as tx:
        if worker.on_failure:
            reason = str(foreseen or UNFORESEEN)
            await worker.on_failure(runtime, tx, job.message, reason)
        await rows.end(tx, job.claim, ending, cause)
    _note(job.claim, ending, cause)
    return None


def _note(claim: rows.Claim, outcome: Outcome, cause: str | None = None) -> None:
    ATTEMPTS.labels(claim.subject, outcome).inc()
    level = logging.WARNING if cause else logging.INFO
    log.log(level, "job %s", outcome, extra=claim._asdict() | {"cause": cause})
