from shoutan_chat.turn import answer_turn
from shoutan_common.jobs import Worker
from shoutan_common.llm.agents import CHAT
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.service import Service
from shoutan_common.turns import fail_turn

service = Service(
    "chat",
    # One attempt: the parent has already seen part of the first.
    workers=[Worker(AnswerTurn, answer_turn, on_failure=fail_turn, concurrency=1_000, attempts=1)],
    startup=[lambda runtime: runtime.models.prepare(CHAT)],
)
