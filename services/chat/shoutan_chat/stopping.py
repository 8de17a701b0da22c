"""The answers that this process is writing, so that a parent can stop one."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from shoutan_common.bus.answers import AnswerWriter
from shoutan_common.messages.chat import StopRequested
from shoutan_common.per_runtime import once_per_runtime
from shoutan_common.runtime import Runtime


class OpenAnswers:
    def __init__(self, runtime: Runtime) -> None:
        self._bus = runtime.bus
        self._by_turn: dict[UUID, AnswerWriter] = {}

    async def hear_stops(self) -> None:
        async def stop(request: StopRequested) -> None:
            if answer := self._by_turn.get(request.id):
                answer.stop()

        await self._bus.watch(StopRequested, stop)

    @contextmanager
    def open(self, turn_id: UUID) -> Iterator[AnswerWriter]:
        self._by_turn[turn_id] = answer = AnswerWriter(self._bus, turn_id)
        try:
            yield answer
        finally:
            del self._by_turn[turn_id]


answers_of = once_per_runtime(OpenAnswers)
