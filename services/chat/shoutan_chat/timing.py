import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Histogram

from shoutan_common.messages.answers import Span, Timing

SECONDS = Histogram(
    "shoutan_chat_stage_seconds",
    "Time of each stage of a turn",
    ["stage"],
    buckets=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
)


class Stopwatch:
    """Where a turn's time went, for its `timing` event and for the metrics."""

    def __init__(self) -> None:
        self.timing = Timing(spans=[])
        self._lap_began = time.perf_counter()

    def note(self, stage: str, seconds: float) -> None:
        SECONDS.labels(stage).observe(seconds)
        self.timing.spans.append(Span(name=stage, ms=round(seconds * 1_000, 1)))

    def lap(self, stage: str) -> None:
        """A stage that began when the last lap ended."""
        began, self._lap_began = self._lap_began, time.perf_counter()
        self.note(stage, self._lap_began - began)

    @contextmanager
    def span(self, stage: str) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        finally:
            self.note(stage, time.perf_counter() - began)
