import statistics
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from shoutan_common.errors import ShoutanError
from shoutan_common.llm.agents import Agent
from shoutan_common.llm.run import Run
from shoutan_common.messages.billing import Account
from shoutan_common.runtime import Runtime

Case = Callable[[], Awaitable[float]]
Scores = Sequence[float | None]  # None where the model gave nothing usable.


def share_right(scores: Scores) -> str:
    return f"{statistics.mean(score or 0 for score in scores):.0%} of {len(scores)} cases"


@dataclass(frozen=True)
class Trial:
    name: str
    cases: Sequence[Case]
    judge: Callable[[Scores], str] = share_right

    @staticmethod
    async def score(case: Case) -> float | None:
        try:
            return await case()
        except ShoutanError:
            return None


def start(runtime: Runtime, agent: Agent) -> Run:
    run = runtime.models.start(agent, Account())
    assert run, "every role but vision has the main model"
    return run
