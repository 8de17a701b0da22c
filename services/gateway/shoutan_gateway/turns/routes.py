from typing import Literal
from uuid import UUID

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from shoutan_common.messages import Text
from shoutan_common.messages.chat import StopRequested
from shoutan_gateway.auth.guards import UserId
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.idempotency import IdempotencyKey
from shoutan_gateway.sse import AnswerResponse, LastEventId
from shoutan_gateway.turns.asking import Question, ask_question
from shoutan_gateway.turns.following import follow_turn, update_own_turn

router = APIRouter(tags=["conversations"])


class NewMessage(BaseModel):
    content: Text = Field(min_length=1, max_length=4_000)


class Rating(BaseModel):
    rating: Literal["up", "down"] | None
    comment: Text | None = Field(default=None, max_length=500)


@router.post("/api/conversations/{conversation_id}/messages")
async def ask(
    runtime: RuntimeDep,
    request: Request,
    user_id: UserId,
    conversation_id: UUID,
    message: NewMessage,
    key: IdempotencyKey = None,
) -> AnswerResponse:
    """Sent again with the same `Idempotency-Key`, it gives the same turn."""
    return await ask_question(runtime, request, Question(user_id, conversation_id, message.content, key))


@router.get("/api/turns/{turn_id}/events")
async def resume(
    runtime: RuntimeDep, user_id: UserId, turn_id: UUID, after: LastEventId = 0
) -> AnswerResponse:
    return await follow_turn(runtime, user_id, turn_id, after)


@router.post("/api/turns/{turn_id}/stop", status_code=204)
async def stop(runtime: RuntimeDep, user_id: UserId, turn_id: UUID) -> None:
    """The stream then ends in `done`. Closing a connection stops nothing."""
    await update_own_turn(runtime.db, user_id, turn_id, stop_requested=True)
    await runtime.bus.publish(StopRequested(id=turn_id), confirm=False)


@router.put("/api/turns/{turn_id}/rating", status_code=204)
async def rate(db: Db, user_id: UserId, turn_id: UUID, rating: Rating) -> None:
    await update_own_turn(db, user_id, turn_id, **rating.model_dump())
