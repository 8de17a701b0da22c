"""The rule for overload: new work is refused at once, so that what was accepted can finish."""

import time

from fastapi import Request
from prometheus_client import Counter

from shoutan_common.errors import Unavailable
from shoutan_common.jobs import rows
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime
from shoutan_gateway.dependencies import RuntimeDep

SHED = Counter("shoutan_overload_refusals", "Requests refused for overload", ["cause"])

MAX_POOL_WAIT_SECONDS = 3
FRESH_SECONDS = 1
# The most jobs that may wait for a worker.
MAX_QUEUED = {
    "jobs.chat": 2_000,
    "jobs.tutor": 1_000,
    "jobs.grade": 2_000,
    "jobs.import": 1_000,
    "jobs.ocr": 1_000,
    "jobs.tournament_import": 100,
}
# The queues that a POST feeds, by the end of its path, so that the API and the pages are held alike.
FEEDS = {
    "/messages": ("jobs.chat",),
    "/ai/chat": ("jobs.tutor",),
    "/ai/chat/multimodal": ("jobs.tutor",),
    "/exercises/submit": ("jobs.grade",),
    "/imports": ("jobs.import", "jobs.ocr"),
    "/tournament-imports": ("jobs.tournament_import",),
    "/tournament-imports/files": ("jobs.tournament_import",),
}


class Overloaded(Unavailable):
    retry_after = 5

    def __init__(self, cause: str) -> None:
        super().__init__("现在使用的人太多了，请稍后再试。")
        SHED.labels(cause).inc()


class Queues:
    """Each is counted at most once a second, however many requests arrive."""

    def __init__(self, runtime: Runtime) -> None:
        self._db = runtime.db
        self._lengths = dict.fromkeys(MAX_QUEUED, 0)
        self._stale_at = dict.fromkeys(MAX_QUEUED, 0.0)

    async def is_full(self, subject: str) -> bool:
        if time.monotonic() >= self._stale_at[subject]:
            self._stale_at[subject] = time.monotonic() + FRESH_SECONDS
            self._lengths[subject] = await rows.count_queued(self._db, subject)
        return self._lengths[subject] >= MAX_QUEUED[subject]


queues_of = once_per_runtime(Queues)


async def refuse_overload(runtime: RuntimeDep, request: Request) -> None:
    """Runs before every route, and so before anything is stored or paid for."""
    if runtime.db.pool.longest_wait > MAX_POOL_WAIT_SECONDS:
        raise Overloaded("database")
    if request.method == "POST":
        for ending, subjects in FEEDS.items():
            for subject in subjects if request.scope["path"].endswith(ending) else ():
                if await queues_of(runtime).is_full(subject):
                    raise Overloaded(subject)
