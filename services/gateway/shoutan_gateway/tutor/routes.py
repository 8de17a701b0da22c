from functools import partial
from hashlib import sha256
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Form, Request, UploadFile
from pydantic import BaseModel, Field

from shoutan_common.messages import Text
from shoutan_common.messages.study import PhotoAnswer
from shoutan_gateway.auth.guards import UserId
from shoutan_gateway.body_limit import MAX_FORM_BYTES
from shoutan_gateway.courses.routes import Name
from shoutan_gateway.dependencies import RuntimeDep
from shoutan_gateway.idempotency import IdempotencyKey, ask_once
from shoutan_gateway.sse import AnswerResponse, LastEventId
from shoutan_gateway.tutor import turns

router = APIRouter(tags=["tutor"])


class LearnerQuestion(BaseModel):
    content: Text = Field(min_length=1, max_length=4_000)
    subject: Name | None = None
    session_id: UUID | None = None


@router.post("/api/ai/chat")
async def ask_tutor(
    runtime: RuntimeDep, request: Request, user_id: UserId, asked: LearnerQuestion, key: IdempotencyKey = None
) -> AnswerResponse:
    """Sent again with the same `Idempotency-Key`, it gives the same turn."""
    question = turns.Question(user_id, asked.content, asked.subject, asked.session_id)
    return await ask_once(
        user_id,
        key,
        question.content,
        stored_question=partial(turns.stored_question, runtime.db),
        begin=partial(turns.begin_turn, runtime, request, question),
        rejoin=partial(turns.follow_turn, runtime, user_id),
    )


@router.get("/api/ai/turns/{turn_id}/events")
async def resume_tutor(
    runtime: RuntimeDep, user_id: UserId, turn_id: UUID, after: LastEventId = 0
) -> AnswerResponse:
    return await turns.follow_turn(runtime, user_id, turn_id, after)


@router.post("/api/ai/chat/multimodal", max_body_size=MAX_FORM_BYTES)
async def ask_with_photo(
    runtime: RuntimeDep,
    request: Request,
    user_id: UserId,
    file: UploadFile,
    content: Annotated[Text, Form(max_length=4_000)] = "",
    subject: Annotated[Name | None, Form()] = None,
    key: IdempotencyKey = None,
) -> PhotoAnswer:
    """The same photo, sent again with the same `Idempotency-Key`, gets the same reply."""
    question, photo = turns.Question(user_id, content, subject), await file.read()
    return await ask_once(
        user_id,
        key and key + sha256(photo).hexdigest(),
        content,
        stored_question=partial(turns.stored_question, runtime.db),
        begin=partial(turns.begin_photo_turn, runtime, request, question, photo),
        rejoin=partial(turns.await_solution, runtime),
    )
