"""A learner's question, from start to finish."""

from sqlmodel import col, update

from shoutan_common.bus.answers import AnswerWriter
from shoutan_common.coins import charge_turn
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import TUTOR
from shoutan_common.llm.errors import ModelError
from shoutan_common.llm.run import Run
from shoutan_common.messages.answers import Done
from shoutan_common.messages.tutor import AnswerLearner, References
from shoutan_common.moderation import AI_LABEL, RiskyOutput, screen_output
from shoutan_common.runtime import Runtime
from shoutan_common.tables.learning import TutorTurn
from shoutan_tutor.chat.context import Turn, load_turn, passages_for, profile_for, recall, remember
from shoutan_tutor.chat.photo import solve_photo
from shoutan_tutor.chat.prompt import build_prompt, quoted, unaided


async def answer_learner(runtime: Runtime, job: Job[AnswerLearner]) -> None:
    turn = await load_turn(runtime, job.message.id)
    answer, solution = AnswerWriter(runtime.bus, turn.id), None
    if turn.photo:
        solution, run = await solve_photo(runtime, turn, turn.photo, job.message.paid)
        await answer.say(solution.answer)
    else:
        run = await _explain(runtime, turn, answer, job.message.paid)
        await remember(runtime, turn, answer.text)

    costs = run.costs if run else []
    async with job.finish() as tx:
        done = Done(
            prompt_tokens=sum(cost.usage.prompt_tokens for cost in costs),
            completion_tokens=sum(cost.usage.completion_tokens for cost in costs),
            coins=await charge_turn(runtime, tx, turn.user_id, turn.id, run.coins if run else 0),
            ai_label=AI_LABEL if run else None,
        )
        await tx.execute(
            update(TutorTurn)
            .where(col(TutorTurn.id) == turn.id)
            .values(
                status="done",
                answer=answer.text,
                transcript=await answer.end(tx, done),
                solution=solution.model_dump(mode="json") | {"coins": done.coins} if solution else None,
            )
        )


async def _explain(runtime: Runtime, turn: Turn, answer: AnswerWriter, paid: bool) -> Run | None:
    """Returns the run if the model said anything. Otherwise the passages are the answer, and free."""
    window, passages = await recall(runtime, turn), await passages_for(runtime, turn, turn.question)
    if window and not passages:  # A follow-up such as "为什么" is about the question before.
        passages = await passages_for(runtime, turn, window[-2]["content"])
    await answer.send(References(passages=passages))

    run = runtime.models.start(TUTOR, turn.account)
    if not (run and paid):
        await answer.say(unaided(passages, lacks_coins=bool(run)))
        return None
    prompt = build_prompt(await profile_for(runtime, turn, passages), passages, window, turn.question)
    try:
        async with screen_output(runtime, turn.user_id, turn.id, show=answer.say) as screen:
            await run.converse(prompt, on_text=screen.write)
    except RiskyOutput as error:
        await answer.replace(str(error))
    except ModelError as error:
        spoke = bool(answer.text)
        apology = f"{error}\n\n{quoted(passages)}"
        await answer.say(f"\n\n{apology}" if spoke else apology)
        return run if spoke else None
    return run
