"""A turn, from start to finish."""

from shoutan_chat import store
from shoutan_chat.facts import PlayerCard, find_cards
from shoutan_chat.prompt import build_prompt
from shoutan_chat.sentences import plain_answer
from shoutan_common.bus.answers import AnswerWriter
from shoutan_common.coins import charge_turn
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import CHAT
from shoutan_common.llm.errors import ModelError
from shoutan_common.messages.answers import Done
from shoutan_common.messages.billing import Account
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.runtime import Runtime


async def answer_turn(runtime: Runtime, job: Job[AnswerTurn]) -> None:
    turn = await store.load_turn(runtime.db, job.message.id)
    answer = AnswerWriter(runtime.bus, turn.id)

    cards = await find_cards(runtime.db, turn.tournament_id, turn.question)
    for card in cards:
        await answer.send(card)
    done = await _put_into_words(runtime, turn, cards, answer)

    async with job.finish() as tx:
        done.coins = await charge_turn(runtime, tx, turn.user_id, turn.id, done.coins)
        await store.save_answer(tx, turn.id, cards, answer.text, await answer.end(tx, done))


async def _put_into_words(
    runtime: Runtime, turn: store.OpenTurn, cards: list[PlayerCard], answer: AnswerWriter
) -> Done:
    """By the model where possible; otherwise in a plain sentence, which is free."""
    account = Account(user_id=turn.user_id, turn_id=turn.id, tournament_id=turn.tournament_id)
    run = runtime.models.start(CHAT, account)
    if run is None or turn.balance == 0:
        await answer.say(plain_answer(cards, "金币已用完，暂时只能提供基本信息。" if run else ""))
        return Done()

    try:
        await run.converse(build_prompt(turn.tournament, cards, turn.question), on_text=answer.say)
    except ModelError as error:
        if not answer.text:
            await answer.say(plain_answer(cards, str(error)))
            return Done()
        await answer.say("\n\n" + plain_answer(cards, str(error)))
    return Done(
        prompt_tokens=sum(cost.usage.prompt_tokens for cost in run.costs),
        completion_tokens=sum(cost.usage.completion_tokens for cost in run.costs),
        coins=min(run.coins, turn.balance),
    )
