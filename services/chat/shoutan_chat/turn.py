"""A turn, from start to finish."""

from shoutan_chat import store
from shoutan_chat.facts import find_facts
from shoutan_chat.library import library_of
from shoutan_chat.prompt import build_messages, system_prompt
from shoutan_chat.speaking import Speaker
from shoutan_chat.stopping import answers_of
from shoutan_chat.timing import Stopwatch
from shoutan_chat.tools import Toolbox
from shoutan_common.coins import charge_turn
from shoutan_common.jobs import Job
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.runtime import Runtime


async def answer_turn(runtime: Runtime, job: Job[AnswerTurn]) -> None:
    library, watch = library_of(runtime), Stopwatch()
    with answers_of(runtime).open(job.message.id) as answer:
        turn = await store.load_turn(runtime.db, job.message.id)
        watch.note("queue", turn.seconds_queued)

        dossier = await library.dossier(turn.tournament_id, turn.revision)
        facts = find_facts(dossier, turn.question, turn.focus, turn.number)
        for card in facts.cards:
            await answer.send(card)

        system = system_prompt(turn.persona, dossier.context, turn.summary)
        messages = build_messages(system, turn.window, facts.for_model, turn.question)
        tools = Toolbox(library, dossier, answer, watch).tools()
        watch.lap("preparation")

        speaker = Speaker(runtime, job, turn, answer, watch)
        await speaker.speak(facts, messages, tools)
        await answer.send(watch.timing)

    async with job.finish() as tx:
        coins = await charge_turn(runtime, tx, turn.user_id, turn.id, speaker.coins)
        await store.save_turn(runtime, tx, turn, facts, await speaker.end(tx, coins))
