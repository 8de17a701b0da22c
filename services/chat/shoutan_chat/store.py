"""One statement reads all that a turn needs, and one writes all that it leaves."""

from dataclasses import dataclass
from uuid import UUID

from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import text

from shoutan_chat.facts import Facts
from shoutan_chat.reading.subject import Focus
from shoutan_common.db import Queries, Transaction
from shoutan_common.errors import NotFound
from shoutan_common.memory import FOLD_AT_TURNS, KEPT_TURNS, WINDOW_TURNS
from shoutan_common.messages.chat import CompressHistory
from shoutan_common.runtime import Runtime
from shoutan_common.tables.chat import TurnStatus


class OpenTurn(BaseModel):
    id: UUID
    number: int
    question: str
    stop_requested: bool
    seconds_queued: float
    conversation_id: UUID
    user_id: UUID
    focus: Focus
    summary: str
    window: list[tuple[str, str]]  # Earlier questions and their answers, oldest first.
    tournament_id: UUID
    revision: int
    persona: str | None


@dataclass(frozen=True)
class Outcome:
    status: TurnStatus
    answer: str
    by_model: bool
    coins: int
    transcript: bytes
    crowded: bool  # The prompt filled half of the model's context.


_LOAD = text(f"""
    SELECT turn.id, number, question, stop_requested, conversation_id, user_id, focus, summary,
           tournament_id, revision, extract(epoch FROM now() - turn.created_at) AS seconds_queued,
           (SELECT coalesce(json_agg(json_build_array(question, answer) ORDER BY number), '[]') FROM turns
            WHERE conversation_id = c.id AND status <> 'open' AND number > c.cursor
              AND number BETWEEN turn.number - {WINDOW_TURNS} AND turn.number) AS window,
           coalesce(
               (SELECT nullif(text, '') FROM personas WHERE tournament_id = t.id
                ORDER BY version DESC LIMIT 1),
               (SELECT text FROM personas WHERE tournament_id IS NULL ORDER BY version DESC LIMIT 1)
           ) AS persona
    FROM turns turn
    JOIN conversations c ON c.id = conversation_id
    JOIN tournaments t ON t.id = tournament_id AND published
    WHERE turn.id = :id AND status = 'open'
""")
_SAVE = text("""
    WITH saved AS (
        UPDATE turns SET status = :status, cards = CAST(CAST(:cards AS text) AS jsonb), answer = :answer,
                         by_model = :by_model, coins = :coins, transcript = :transcript
        WHERE id = :id AND status = 'open' AND EXISTS (
            -- The conversation is locked first, as it is by whoever deletes it.
            SELECT FROM conversations WHERE id = :conversation_id FOR NO KEY UPDATE)
        RETURNING conversation_id
    )
    UPDATE conversations SET focus = CAST(CAST(:focus AS text) AS jsonb)
    WHERE id = (SELECT conversation_id FROM saved)
    RETURNING NOT compressing AND turn_count - cursor >= :fold_at
""")
_CLAIM_COMPRESSION = text("UPDATE conversations SET compressing = true WHERE id = :id")


async def load_turn(db: Queries, turn_id: UUID) -> OpenTurn:
    row = await db.row(_LOAD, {"id": turn_id})
    if row is None:
        raise NotFound("这个对话或赛事已经不存在了。")
    return OpenTurn(**row._mapping)


async def save_turn(
    runtime: Runtime, tx: Transaction, turn: OpenTurn, facts: Facts, outcome: Outcome
) -> None:
    """Also has the history compressed, if that is due and not already under way."""
    values = vars(outcome) | {
        "id": turn.id,
        "conversation_id": turn.conversation_id,
        "cards": to_json(facts.cards).decode(),
        "focus": facts.focus.model_dump_json(),
        "fold_at": KEPT_TURNS + 1 if outcome.crowded else FOLD_AT_TURNS,
    }
    if await tx.value(_SAVE, values):
        await tx.execute(_CLAIM_COMPRESSION, {"id": turn.conversation_id})
        await runtime.send(tx, CompressHistory(conversation_id=turn.conversation_id))
