"""Moves a conversation's cursor past its older turns, once a summary holds them."""

from contextlib import suppress

from sqlmodel import col, update

from shoutan_common.db import Queries, Transaction
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import SUMMARY
from shoutan_common.llm.errors import BudgetSpent, ContentRefused, ModelsOff, PromptTooLong
from shoutan_common.memory import FOLD_AT_TURNS, KEPT_TURNS
from shoutan_common.messages.billing import Account
from shoutan_common.messages.chat import CompressHistory
from shoutan_common.runtime import Runtime
from shoutan_common.tables.chat import Conversation, Turn
from shoutan_compress.summaries import plain_summary, summary_prompt, within_limit

# After an outage there may be more than a model can read, so a backlog is folded a part at a time.
MAX_TURNS = 30
MAX_CHARACTERS = 12_000


async def fold_history(runtime: Runtime, job: Job[CompressHistory]) -> None:
    conversation = await runtime.db.find(Conversation, Conversation.id == job.message.conversation_id)
    if conversation is None:
        return
    turns = await _turns_to_fold(runtime.db, conversation)
    if not turns:
        await _release(runtime.db, job.message)
        return

    try:
        summary = await _written_summary(runtime, conversation, turns)
    except (BudgetSpent, ModelsOff):  # No fault to alert anyone to. A later turn asks again.
        await _release(runtime.db, job.message)
        return
    summary = summary or plain_summary(conversation.summary, turns)

    cursor = turns[-1].number
    async with job.finish() as tx:
        still_behind = await tx.value(
            update(Conversation)
            .where(col(Conversation.id) == conversation.id, col(Conversation.cursor) == conversation.cursor)
            .values(
                summary=summary.replace("\0", ""),
                cursor=cursor,
                compressing=col(Conversation.turn_count) >= cursor + FOLD_AT_TURNS,
            )
            .returning(col(Conversation.compressing))
        )
        if still_behind:
            await runtime.send(tx, CompressHistory(conversation_id=conversation.id))


async def give_up(runtime: Runtime, tx: Transaction, message: CompressHistory, reason: str) -> None:
    await _release(tx, message)


async def _written_summary(runtime: Runtime, conversation: Conversation, turns: list[Turn]) -> str:
    """Empty if there is no model, or if it would refuse these turns every time."""
    if run := runtime.models.start(SUMMARY, Account(tournament_id=conversation.tournament_id)):
        with suppress(ContentRefused, PromptTooLong):
            return within_limit((await run.converse(summary_prompt(conversation.summary, turns))).strip())
    return ""


async def _release(db: Queries, message: CompressHistory) -> None:
    await db.execute(
        update(Conversation).where(col(Conversation.id) == message.conversation_id).values(compressing=False)
    )


async def _turns_to_fold(db: Queries, conversation: Conversation) -> list[Turn]:
    last = min(conversation.turn_count - KEPT_TURNS, conversation.cursor + MAX_TURNS)
    turns: list[Turn] = []
    characters = 0
    for turn in await db.find_all(
        Turn,
        Turn.conversation_id == conversation.id,
        col(Turn.number).between(conversation.cursor + 1, last),
        order_by=Turn.number,
    ):
        characters += len(turn.question) + len(turn.answer)
        if turn.status == "open" or (turns and characters > MAX_CHARACTERS):
            break
        turns.append(turn)
    return turns
