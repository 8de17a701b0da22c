from shoutan_chat.library import library_of
from shoutan_chat.reading.roster import load_sounds
from shoutan_chat.settings import chat_settings
from shoutan_chat.stopping import answers_of
from shoutan_chat.turn import answer_turn
from shoutan_common.jobs import Worker
from shoutan_common.llm.agents import CHAT
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.runtime import Runtime
from shoutan_common.service import Service
from shoutan_common.turns import fail_turn


async def prepare(runtime: Runtime) -> None:
    chat_settings(runtime)
    load_sounds()
    await library_of(runtime).open()
    await answers_of(runtime).hear_stops()
    await runtime.models.prepare(CHAT)


service = Service(
    "chat",
    # One attempt: the parent has already seen part of the first.
    workers=[Worker(AnswerTurn, answer_turn, on_failure=fail_turn, concurrency=1_000, attempts=1)],
    startup=[prepare],
)
