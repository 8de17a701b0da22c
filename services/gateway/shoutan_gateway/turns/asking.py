"""A question comes in: it is screened, stored with its hold and its job, and answered as a stream."""

from dataclasses import dataclass
from functools import partial
from uuid import UUID, uuid4, uuid5

from asyncpg import UniqueViolationError
from fastapi import Request
from sqlalchemy import text

from shoutan_common.bus import answers
from shoutan_common.coins import place_hold
from shoutan_common.errors import Conflict, NotFound
from shoutan_common.llm.agents import CHAT
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.messages.answers import TurnOpened
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.runtime import Runtime
from shoutan_gateway.conversations.history import NO_CONVERSATION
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
    key = question.idempotency_key
    turn_id = uuid5(question.conversation_id, key) if key else uuid4()
    if key and (again := await _same_turn(runtime, question, turn_id)):
        return again
    await admit(runtime, request, question.user_id, question.content)
    try:
        return await _new_turn(runtime, question, turn_id)
    except UniqueViolationError:  # Its retry overtook it.
        if again := await _same_turn(runtime, question, turn_id):
            return again
        raise


async def _new_turn(runtime: Runtime, question: Question, turn_id: UUID) -> AnswerResponse:
    has_model = bool(endpoints_for(runtime.settings, CHAT.role))
    async with answers.listen(runtime.bus, turn_id) as reader, runtime.db.transaction() as tx:
        # A turn that ends locks the wallet and then the conversation. The other order could deadlock.
        paid = has_model and await place_hold(tx, question.user_id, turn_id)
        if not await tx.value(_ADD, vars(question) | {"id": turn_id}):
            raise NotFound(NO_CONVERSATION)
        await runtime.send(tx, AnswerTurn(id=turn_id, paid=paid))
    return AnswerResponse(TurnOpened(id=turn_id), reader, partial(transcript_of, runtime, turn_id))


async def _same_turn(runtime: Runtime, question: Question, turn_id: UUID) -> AnswerResponse | None:
    earlier = await runtime.db.row(_ASKED_BEFORE, vars(question) | {"id": turn_id})
    if earlier is None:
        raise NotFound(NO_CONVERSATION)
    if earlier.question is None:
        return None
    if earlier.question != question.content:
        raise Conflict("这个 Idempotency-Key 已经用于另一个问题。")
    return await follow_turn(runtime, question.user_id, turn_id)
