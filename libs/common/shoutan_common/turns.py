"""The end of a turn that its worker could not finish. Its service calls this, or else the gateway."""

from sqlmodel import col, select, update

from shoutan_common.bus.answers import AnswerWriter
from shoutan_common.coins import release_hold
from shoutan_common.db import Transaction
from shoutan_common.messages.answers import Card, Failed
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.messages.tutor import AnswerLearner
from shoutan_common.runtime import Runtime
from shoutan_common.tables.chat import Turn
from shoutan_common.tables.learning import TutorTurn


async def fail_turn(runtime: Runtime, tx: Transaction, job: AnswerTurn, reason: str) -> None:
    """What the parent has seen so far is kept, and is free."""
    this = col(Turn.id) == job.id
    if await tx.value(select(Turn.status).where(this).with_for_update()) not in ("open", None):
        return
    answer = await AnswerWriter.take_over(runtime.bus, job.id)
    cards = [data for name, data in answer.sent() if name == Card.event]
    transcript = await answer.end(tx, Failed(message=reason))
    await tx.execute(
        update(Turn)
        .where(this)
        .values(
            status="failed",
            cards=cards,
            answer=answer.text,
            by_model=job.paid and bool(answer.text),
            transcript=transcript,
        )
    )
    await release_hold(tx, job.id)


async def fail_tutor_turn(runtime: Runtime, tx: Transaction, job: AnswerLearner, reason: str) -> None:
    await release_hold(tx, job.id)
    answer = await AnswerWriter.take_over(runtime.bus, job.id)
    ending = {
        "status": "failed",
        "answer": reason,
        "photo": None,  # It may be what failed moderation.
        "transcript": await answer.end(tx, Failed(message=reason)),
    }
    await tx.execute(update(TutorTurn).where(col(TutorTurn.id) == job.id).values(ending))
