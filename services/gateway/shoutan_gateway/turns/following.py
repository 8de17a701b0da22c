"""A turn that has been asked: following its stream from any gateway, and changing it."""

from functools import partial
from uuid import UUID

from sqlalchemy import ColumnElement, and_
from sqlmodel import col, select, update

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.messages.answers import TurnOpened
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.runtime import Runtime
from shoutan_common.tables.chat import Conversation, Turn
from shoutan_common.turns import fail_turn
from shoutan_gateway.abandoned import end_if_abandoned
from shoutan_gateway.sse import AnswerResponse

NO_TURN = "找不到这次问答。"


async def follow_turn(runtime: Runtime, user_id: UUID, turn_id: UUID, after: int = 0) -> AnswerResponse:
    if not await runtime.db.value(select(Turn.id).where(_own(user_id, turn_id))):
        raise NotFound(NO_TURN)
    transcript = partial(transcript_of, runtime, turn_id)
    return await AnswerResponse.resume(runtime.bus, turn_id, TurnOpened(id=turn_id), transcript, after)


async def transcript_of(runtime: Runtime, turn_id: UUID) -> bytes | None:
    """None while the turn runs. If no worker is left to end it, it is ended here."""
    await end_if_abandoned(runtime, AnswerTurn, turn_id, fail_turn)
    turn = await runtime.db.row(select(Turn.transcript).where(col(Turn.id) == turn_id))
    if turn is None:
        raise NotFound(NO_TURN)
    return turn.transcript  # type: ignore[no-any-return]


async def update_own_turn(db: Queries, user_id: UUID, turn_id: UUID, **values: object) -> None:
    if not await db.execute(update(Turn).where(_own(user_id, turn_id)).values(values)):
        raise NotFound(NO_TURN)


def _own(user_id: UUID, turn_id: UUID) -> ColumnElement[bool]:
    return and_(
        col(Turn.id) == turn_id,
        col(Conversation.id) == Turn.conversation_id,
        col(Conversation.user_id) == user_id,
    )
