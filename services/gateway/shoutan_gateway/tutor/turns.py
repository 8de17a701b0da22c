"""A learner's question is stored with its hold and its job, and then streamed or awaited."""

import asyncio
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from fastapi import Request
from sqlmodel import select

from shoutan_common.bus.answers import AnswerReader
from shoutan_common.coins import place_hold
from shoutan_common.courses import find_course
from shoutan_common.db import Queries
from shoutan_common.errors import BUSY, NotFound, Unavailable
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.messages.study import PhotoAnswer
from shoutan_common.messages.tutor import AnswerLearner, SessionOpened
from shoutan_common.moderation.errors import RiskyInput
from shoutan_common.pictures import open_picture, shrink
from shoutan_common.runtime import Runtime
from shoutan_common.tables.learning import TutorSession, TutorTurn
from shoutan_common.turns import fail_tutor_turn
from shoutan_common.waiting import wait_for
from shoutan_gateway.abandoned import end_if_abandoned
from shoutan_gateway.conversations.history import NO_CONVERSATION
from shoutan_gateway.safety.admission import admit
from shoutan_gateway.sse import AnswerResponse

PHOTO_SIDE = 1_280
PHOTO_PATIENCE = 620  # The vision model, then OCR, then the text model, each up to its deadline.

_decoding = asyncio.Semaphore(2)  # A decoded photo takes up to 200 MB.


@dataclass(frozen=True)
class Question:
    user_id: UUID
    content: str
    subject: str | None
    session_id: UUID | None = None


async def begin_turn(runtime: Runtime, request: Request, question: Question, turn_id: UUID) -> AnswerResponse:
    turn = await _admitted(runtime, request, question, turn_id)
    reader = AnswerReader(runtime.bus, turn_id)
    await _send(runtime, question, turn, reader)
    return AnswerResponse(_opening(turn), reader, partial(_transcript, runtime, turn_id))


async def follow_turn(runtime: Runtime, user_id: UUID, turn_id: UUID, after: int = 0) -> AnswerResponse:
    turn = await _find_turn(runtime.db, turn_id)
    await _require_session(runtime.db, user_id, turn.session_id)
    transcript = partial(_transcript, runtime, turn_id)
    return await AnswerResponse.resume(runtime.bus, turn_id, _opening(turn), transcript, after)


async def begin_photo_turn(
    runtime: Runtime, request: Request, question: Question, photo: bytes, turn_id: UUID
) -> PhotoAnswer:
    turn = await _admitted(runtime, request, question, turn_id)
    async with _decoding:
        turn.photo = await asyncio.to_thread(_reduced, photo)
    await _send(runtime, question, turn)
    return await await_solution(runtime, turn_id)


async def await_solution(runtime: Runtime, turn_id: UUID) -> PhotoAnswer:
    ending = select(TutorTurn.solution, TutorTurn.answer).where(
        TutorTurn.id == turn_id, TutorTurn.status != "open"
    )

    async def look() -> Any:
        await end_if_abandoned(runtime, AnswerLearner, turn_id, fail_tutor_turn)
        return await runtime.db.row(ending)

    ended = await wait_for(look, PHOTO_PATIENCE)
    if ended and ended.solution:
        return PhotoAnswer(**ended.solution)
    if ended and ended.answer == str(RiskyInput()):  # The words in the photo: trying again will not help.
        raise RiskyInput
    raise Unavailable(ended.answer if ended else BUSY)


async def stored_question(db: Queries, turn_id: UUID) -> str | None:
    turn = await db.find(TutorTurn, TutorTurn.id == turn_id)
    return turn.question if turn else None


async def _admitted(runtime: Runtime, request: Request, question: Question, turn_id: UUID) -> TutorTurn:
    if question.session_id:
        await _require_session(runtime.db, question.user_id, question.session_id)
    course_id = (await find_course(runtime.db, question.subject)).id if question.subject else None
    await admit(runtime, request, question.user_id, question.content)
    session_id = question.session_id or uuid4()
    return TutorTurn(id=turn_id, session_id=session_id, course_id=course_id, question=question.content)


async def _send(
    runtime: Runtime, question: Question, turn: TutorTurn, reader: AnswerReader | None = None
) -> None:
    has_model = endpoints_for(runtime.settings, "tutor") or (
        turn.photo and endpoints_for(runtime.settings, "vision")
    )
    async with runtime.db.transaction() as tx:
        if not question.session_id:
            await tx.add(TutorSession(id=turn.session_id, user_id=question.user_id))
        await tx.add(turn)
        paid = bool(has_model) and await place_hold(tx, question.user_id, turn.id)
        if reader:
            await tx.after_commit(reader.open)
        await runtime.send(tx, AnswerLearner(id=turn.id, paid=paid))


async def _require_session(db: Queries, user_id: UUID, session_id: UUID) -> None:
    if not await db.find(TutorSession, TutorSession.id == session_id, TutorSession.user_id == user_id):
        raise NotFound(NO_CONVERSATION)


async def _find_turn(db: Queries, turn_id: UUID) -> TutorTurn:
    if turn := await db.find(TutorTurn, TutorTurn.id == turn_id):
        return turn
    raise NotFound(NO_CONVERSATION)


async def _transcript(runtime: Runtime, turn_id: UUID) -> bytes | None:
    await end_if_abandoned(runtime, AnswerLearner, turn_id, fail_tutor_turn)
    return (await _find_turn(runtime.db, turn_id)).transcript


def _opening(turn: TutorTurn) -> SessionOpened:
    return SessionOpened(id=turn.session_id, session_id=turn.session_id, turn_id=turn.id)


def _reduced(content: bytes) -> bytes:
    picture = open_picture(content)
    picture.thumbnail((PHOTO_SIDE, PHOTO_SIDE))
    return shrink(picture)
