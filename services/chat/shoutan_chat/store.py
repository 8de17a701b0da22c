from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import text
from sqlmodel import col, update

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.messages.answers import Card
from shoutan_common.tables.chat import Turn


@dataclass(frozen=True)
class OpenTurn:
    id: UUID
    question: str
    user_id: UUID
    balance: int
    tournament_id: UUID
    tournament: str


_OPEN_TURN = text("""
    SELECT turns.id, question, c.user_id, balance, tournament_id, tournaments.name AS tournament
    FROM turns
    JOIN conversations c ON c.id = conversation_id
    JOIN wallets ON wallets.user_id = c.user_id
    JOIN tournaments ON tournaments.id = tournament_id AND published
    WHERE turns.id = :id
""")


async def load_turn(db: Queries, turn_id: UUID) -> OpenTurn:
    row = await db.row(_OPEN_TURN, {"id": turn_id})
    if row is None:
        raise NotFound("这个对话或赛事已经不存在了。")
    return OpenTurn(**row._mapping)


async def save_answer(
    db: Queries, turn_id: UUID, cards: Sequence[Card], answer: str, transcript: bytes
) -> None:
    stored = [card.model_dump(mode="json") for card in cards]
    await db.execute(
        update(Turn)
        .where(col(Turn.id) == turn_id)
        .values(status="done", cards=stored, answer=answer, transcript=transcript)
    )
