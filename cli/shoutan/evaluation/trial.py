"""A trial: its cases, and how their scores are summed up."""

import statistics
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from shoutan_common.llm.agents import Agent
from shoutan_common.llm.run import Run
from shoutan_common.messages.billing import Account
from shoutan_common.runtime import Runtime

Case = Callable[[], Awaitable[float]]  # Raises a `ShoutanError` if the model gave nothing usable.
Scores = Sequence[float | None]


def share_right(scores: Scores) -> str:
    return f"{statistics.mean(score or 0 for score in scores):.0%} of {len(scores)} cases"


@dataclass(frozen=True)
class Trial:
    name: str
    cases: Sequence[Case]
    judge: Callable[[Scores], str] = share_right


def start(runtime: Runtime, agent: Agent) -> Run:
    run = runtime.models.start(agent, Account())
    assert run, "every role but vision has the main model"
    return run
