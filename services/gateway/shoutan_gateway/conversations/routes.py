from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import BaseModel

from shoutan_common.tables.chat import Conversation
from shoutan_gateway.auth.guards import UserId
from shoutan_gateway.conversations import history
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.schemas import Created
from shoutan_gateway.tournaments.lookup import get_tournament

router = APIRouter(prefix="/api/conversations", tags=["conversations"])

Limit = Annotated[int, Query(ge=1, le=100)]
Position = Annotated[int, Query(ge=0, le=history.LAST)]


class NewConversation(BaseModel):
    tournament_id: UUID


@router.post("", status_code=201)
async def open_conversation(db: Db, user_id: UserId, new: NewConversation) -> Created:
    await get_tournament(db, new.tournament_id)
    conversation = Conversation(user_id=user_id, tournament_id=new.tournament_id)
    await db.add(conversation)
    return Created(id=conversation.id)


@router.get("")
async def list_conversations(
    db: Db, user_id: UserId, tournament_id: UUID | None = None, limit: Limit = 20, offset: Position = 0
) -> list[history.ConversationLine]:
    """The most recently used first."""
    return await history.list_conversations(db, user_id, tournament_id, limit, offset)


@router.get("/{conversation_id}")
async def reopen_conversation(
    db: Db, user_id: UserId, conversation_id: UUID, limit: Limit = 50, before: Position = history.LAST
) -> history.ConversationPage:
    """Its latest turns, oldest first. For earlier ones, give the first turn's number as `before`."""
    return await history.read_conversation(db, user_id, conversation_id, limit, before)


@router.delete("/{conversation_id}", status_code=204)
async def delete_conversation(runtime: RuntimeDep, user_id: UserId, conversation_id: UUID) -> None:
    await history.delete_conversation(runtime, user_id, conversation_id)
