"""A question comes in: it is screened, stored with its hold and its job, and answered as a stream."""

from dataclasses import dataclass
from functools import partial
from uuid import UUID

from fastapi import Request
from sqlalchemy import text

from shoutan_common.bus.answers import AnswerReader
from shoutan_common.coins import place_hold
from shoutan_common.errors import NotFound
from shoutan_common.llm.agents import CHAT
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.messages.answers import TurnOpened
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.runtime import Runtime
from shoutan_gateway.conversations.history import NO_CONVERSATION
from shoutan_gateway.idempotency import ask_once
from shoutan_gateway.safety.admission import admit
from shoutan_gateway.sse import AnswerResponse
from shoutan_gateway.turns.following import follow_turn, transcript_of


@dataclass(frozen=True)
class Question:
    user_id: UUID
    conversation_id: UUID
    content: str
    idempotency_key: str | None = None


_OWN_CONVERSATION = "id = :conversation_id AND user_id = :user_id"
_ASKED_BEFORE = text(
    f"SELECT (SELECT question FROM turns WHERE id = :id) FROM conversations WHERE {_OWN_CONVERSATION}"
)
_ADD = text(f"""
    WITH counted AS (
        UPDATE conversations SET turn_count = turn_count + 1, updated_at = now()
        WHERE {_OWN_CONVERSATION} RETURNING id, turn_count
    )
    INSERT INTO turns (id, conversation_id, number, question, status, stop_requested, cards, answer,
                       by_model, coins, created_at)
    SELECT :id, id, turn_count, :content, 'open', false, '[]', '', false, 0, now() FROM counted
    RETURNING number
""")


async def ask_question(runtime: Runtime, request: Request, question: Question) -> AnswerResponse:
    return await ask_once(
        question.conversation_id,
        question.idempotency_key,
        question.content,
        stored_question=partial(_stored_question, runtime, question),
        begin=partial(_begin_turn, runtime, request, question),
        rejoin=partial(follow_turn, runtime, question.user_id),
    )


async def _begin_turn(
    runtime: Runtime, request: Request, question: Question, turn_id: UUID
) -> AnswerResponse:
    await admit(runtime, request, question.user_id, question.content)
    has_model = bool(endpoints_for(runtime.settings, CHAT.role))
    reader = AnswerReader(runtime.bus, turn_id)
    async with runtime.db.transaction() as tx:
        # A turn that ends locks the wallet and then the conversation. The other order could deadlock.
        paid = has_model and await place_hold(tx, question.user_id, turn_id)
        if not await tx.value(_ADD, vars(question) | {"id": turn_id}):
            raise NotFound(NO_CONVERSATION)
        await tx.after_commit(reader.open)
        await runtime.send(tx, AnswerTurn(id=turn_id, paid=paid))
    return AnswerResponse(TurnOpened(id=turn_id), reader, partial(transcript_of, runtime, turn_id))


async def _stored_question(runtime: Runtime, question: Question, turn_id: UUID) -> str | None:
    earlier = await runtime.db.row(_ASKED_BEFORE, vars(question) | {"id": turn_id})
    if earlier is None:
        raise NotFound(NO_CONVERSATION)
    return earlier.question  # type: ignore[no-any-return]
