from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field
from sqlmodel import col, select, update

from shoutan_common.bus import answers
from shoutan_common.errors import NotFound
from shoutan_common.messages import Text
from shoutan_common.messages.answers import TurnOpened
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.tables.chat import Conversation, Turn
from shoutan_gateway.auth.guards import UserId
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.schemas import Created
from shoutan_gateway.sse import AnswerResponse
from shoutan_gateway.tournaments.lookup import get_tournament

router = APIRouter(tags=["conversations"])


class NewConversation(BaseModel):
    tournament_id: UUID


class Question(BaseModel):
    content: Text = Field(min_length=1, max_length=4_000)


@router.post("/api/conversations", status_code=201)
async def open_conversation(db: Db, user_id: UserId, new: NewConversation) -> Created:
    await get_tournament(db, new.tournament_id)
    conversation = Conversation(user_id=user_id, tournament_id=new.tournament_id)
    await db.add(conversation)
    return Created(id=conversation.id)


@router.post("/api/conversations/{conversation_id}/messages")
async def ask(
    runtime: RuntimeDep, user_id: UserId, conversation_id: UUID, question: Question
) -> AnswerResponse:
    if not await runtime.db.find(
        Conversation, Conversation.id == conversation_id, Conversation.user_id == user_id
    ):
        raise NotFound("找不到这个对话。")
    turn = Turn(conversation_id=conversation_id, question=question.content)
    async with answers.listen(runtime.bus, turn.id) as reader, runtime.db.transaction() as tx:
        turn.number = await tx.value(
            update(Conversation)
            .where(col(Conversation.id) == conversation_id)
            .values(turn_count=Conversation.turn_count + 1)
            .returning(col(Conversation.turn_count))
        )
        await tx.add(turn)
        await runtime.send(tx, AnswerTurn(id=turn.id))
    return AnswerResponse(
        TurnOpened(id=turn.id),
        reader,
        lambda: runtime.db.value(select(col(Turn.transcript)).where(col(Turn.id) == turn.id)),
    )
