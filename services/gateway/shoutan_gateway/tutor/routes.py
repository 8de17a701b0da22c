import asyncio
from functools import partial
from typing import Annotated
from uuid import UUID, uuid4

from fastapi import APIRouter, Form, Request, UploadFile
from pydantic import BaseModel, Field
from sqlmodel import select

from shoutan_common.bus import answers
from shoutan_common.coins import place_hold
from shoutan_common.courses import find_course
from shoutan_common.db import Queries
from shoutan_common.errors import NotFound, Unavailable
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.messages import Text
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES
from shoutan_common.messages.study import PhotoAnswer
from shoutan_common.messages.tutor import AnswerLearner, SessionOpened
from shoutan_common.moderation.errors import RiskyInput
from shoutan_common.pictures import open_picture, shrink
from shoutan_common.runtime import Runtime
from shoutan_common.tables.learning import TutorSession, TutorTurn
from shoutan_common.waiting import wait_for
from shoutan_gateway.auth.guards import UserId
from shoutan_gateway.courses.routes import Name
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.safety.admission import admit
from shoutan_gateway.sse import AnswerResponse, LastEventId

router = APIRouter(tags=["tutor"])

PHOTO_SIDE = 1_280
PHOTO_PATIENCE = 620  # The vision model, then OCR, then the text model, each up to its deadline.

_decoding = asyncio.Semaphore(2)  # A decoded photo takes up to 200 MB.


class LearnerQuestion(BaseModel):
    content: Text = Field(min_length=1, max_length=4_000)
    subject: Name | None = None
    session_id: UUID | None = None


@router.post("/api/ai/chat")
async def ask_tutor(
    runtime: RuntimeDep, request: Request, user_id: UserId, question: LearnerQuestion
) -> AnswerResponse:
    if question.session_id:
        await _require_session(runtime.db, user_id, question.session_id)
    turn = await _new_turn(runtime.db, question.content, question.subject, question.session_id or uuid4())
    await admit(runtime, request, user_id, question.content)
    async with answers.listen(runtime.bus, turn.id) as reader:
        await _send(runtime, user_id, turn, new_session=not question.session_id)
    return AnswerResponse(_opening(turn), reader, partial(_transcript, runtime.db, turn.id))


@router.get("/api/ai/turns/{turn_id}/events")
async def resume_tutor(
    runtime: RuntimeDep, user_id: UserId, turn_id: UUID, after: LastEventId = 0
) -> AnswerResponse:
    if not (turn := await runtime.db.find(TutorTurn, TutorTurn.id == turn_id)):
        raise NotFound("找不到这个对话。")
    await _require_session(runtime.db, user_id, turn.session_id)
    return await AnswerResponse.resume(
        runtime.bus, turn.id, _opening(turn), partial(_transcript, runtime.db, turn.id), after
    )


@router.post("/api/ai/chat/multimodal", max_body_size=MAX_UPLOAD_BYTES + 64 * 1024)
async def ask_with_photo(
    runtime: RuntimeDep,
    request: Request,
    user_id: UserId,
    file: UploadFile,
    content: Annotated[Text, Form(max_length=4_000)] = "",
    subject: Annotated[Name | None, Form()] = None,
) -> PhotoAnswer:
    turn = await _new_turn(runtime.db, content, subject, uuid4())
    await admit(runtime, request, user_id, content)
    async with _decoding:
        turn.photo = await asyncio.to_thread(_reduced, await file.read())
    await _send(runtime, user_id, turn, new_session=True)
    ending = select(TutorTurn.solution, TutorTurn.answer).where(
        TutorTurn.id == turn.id, TutorTurn.status != "open"
    )
    ended = await wait_for(lambda: runtime.db.row(ending), PHOTO_PATIENCE)
    if ended and ended.solution:
        return PhotoAnswer(**ended.solution)
    if ended and ended.answer == str(RiskyInput()):  # The words in the photo: trying again will not help.
        raise RiskyInput
    raise Unavailable(ended.answer if ended else "服务暂时不可用，请稍后再试。")


async def _require_session(db: Queries, user_id: UUID, session_id: UUID) -> None:
    if not await db.find(TutorSession, TutorSession.id == session_id, TutorSession.user_id == user_id):
        raise NotFound("找不到这个对话。")


async def _new_turn(db: Queries, question: str, subject: str | None, session_id: UUID) -> TutorTurn:
    course_id = (await find_course(db, subject)).id if subject else None
    return TutorTurn(session_id=session_id, course_id=course_id, question=question)


async def _send(runtime: Runtime, user_id: UUID, turn: TutorTurn, new_session: bool) -> None:
    has_model = endpoints_for(runtime.settings, "tutor") or (
        turn.photo and endpoints_for(runtime.settings, "vision")
    )
    async with runtime.db.transaction() as tx:
        if new_session:
            await tx.add(TutorSession(id=turn.session_id, user_id=user_id))
        await tx.add(turn)
        paid = bool(has_model) and await place_hold(tx, user_id, turn.id)
        await runtime.send(tx, AnswerLearner(id=turn.id, paid=paid))


def _opening(turn: TutorTurn) -> SessionOpened:
    return SessionOpened(id=turn.session_id, session_id=turn.session_id, turn_id=turn.id)


async def _transcript(db: Queries, turn_id: UUID) -> bytes | None:
    if turn := await db.find(TutorTurn, TutorTurn.id == turn_id):
        return turn.transcript
    raise NotFound("这个对话已经不存在了。")


def _reduced(content: bytes) -> bytes:
    picture = open_picture(content)
    picture.thumbnail((PHOTO_SIDE, PHOTO_SIDE))
    return shrink(picture)
