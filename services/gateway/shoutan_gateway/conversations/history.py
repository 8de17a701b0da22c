"""A user's conversations, as they read them again."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import text
from sqlmodel import col, delete, select

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.messages.chat import StopRequested
from shoutan_common.moderation import AI_LABEL
from shoutan_common.runtime import Runtime
from shoutan_common.tables.chat import Conversation, Turn, TurnStatus

LAST = 2**31 - 1
NO_CONVERSATION = "找不到这个对话。"


class ConversationLine(BaseModel):
    id: UUID
    tournament_id: UUID
    tournament: str
    title: str | None  # The start of its first question.
    turn_count: int
    updated_at: datetime


class StoredTurn(BaseModel):
    id: UUID
    number: int
    question: str
    status: TurnStatus  # An open turn goes on at /api/turns/{id}/events.
    cards: list[dict[str, Any]]
    answer: str
    ai_label: str | None
    coins: int
    rating: Literal["up", "down"] | None
    created_at: datetime


class ConversationPage(BaseModel):
    id: UUID
    tournament_id: UUID
    turn_count: int
    turns: list[StoredTurn]


_LIST = text("""
    SELECT c.id, tournament_id, t.name AS tournament, turn_count, c.updated_at,
           (SELECT left(question, 30) FROM turns WHERE conversation_id = c.id AND number = 1) AS title
    FROM conversations c JOIN tournaments t ON t.id = tournament_id
    WHERE user_id = :user_id AND tournament_id = coalesce(:tournament_id, tournament_id)
    ORDER BY c.updated_at DESC LIMIT :limit OFFSET :offset
""")
_TURNS = text("""
    SELECT id, number, question, status, cards, answer, coins, rating, created_at,
           CASE WHEN by_model THEN :label END AS ai_label
    FROM turns WHERE conversation_id = :id AND number < :before ORDER BY number DESC LIMIT :limit
""")


async def list_conversations(
    db: Queries, user_id: UUID, tournament_id: UUID | None, limit: int, offset: int
) -> list[ConversationLine]:
    wanted = {"user_id": user_id, "tournament_id": tournament_id, "limit": limit, "offset": offset}
    return [ConversationLine(**row._mapping) for row in await db.rows(_LIST, wanted)]


async def read_conversation(
    db: Queries, user_id: UUID, conversation_id: UUID, limit: int, before: int = LAST
) -> ConversationPage:
    conversation = await _own(db, user_id, conversation_id)
    rows = await db.rows(_TURNS, {"id": conversation_id, "before": before, "limit": limit, "label": AI_LABEL})
    return ConversationPage(
        id=conversation.id,
        tournament_id=conversation.tournament_id,
        turn_count=conversation.turn_count,
        turns=[StoredTurn(**row._mapping) for row in reversed(rows)],
    )


async def delete_conversation(runtime: Runtime, user_id: UUID, conversation_id: UUID) -> None:
    db = runtime.db
    await _own(db, user_id, conversation_id)
    running = await db.rows(
        select(Turn.id).where(Turn.conversation_id == conversation_id, Turn.status == "open")
    )
    await db.execute(delete(Conversation).where(col(Conversation.id) == conversation_id))
    for turn in running:
        await runtime.bus.publish(StopRequested(id=turn.id), confirm=False)


async def _own(db: Queries, user_id: UUID, conversation_id: UUID) -> Conversation:
    found = await db.find(Conversation, Conversation.id == conversation_id, Conversation.user_id == user_id)
    if found is None:
        raise NotFound(NO_CONVERSATION)
    return found
