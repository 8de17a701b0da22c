"""A photographed problem: by a vision model, or else by our OCR and the text model."""

import base64
from contextlib import suppress

from pydantic import BaseModel, Field

from shoutan_common.bus.calls import ask
from shoutan_common.llm.agents import TUTOR, TUTOR_PHOTO
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.llm.errors import ModelError
from shoutan_common.llm.run import Run
from shoutan_common.messages import Text
from shoutan_common.messages.ocr import RecogniseText
from shoutan_common.messages.study import PhotoAnswer
from shoutan_common.moderation import AI_LABEL, RiskyOutput, check_input, check_output
from shoutan_common.runtime import Runtime
from shoutan_tutor.chat.context import Turn, passages_for, profile_for
from shoutan_tutor.chat.prompt import build_prompt, unaided
from shoutan_tutor.names import Names

UNSTRUCTURED_CONFIDENCE = 0.3
NO_TEXT = "没有认出照片里的文字，请拍清楚些再试。"


class Solution(BaseModel):
    """Hand in the solution."""

    recognised_text: Text = Field(default="", description="照片里题目的原文")
    answer: Text = Field(min_length=1)
    steps: list[Text] = Field(default=[], description="解题步骤，每步一句")
    knowledge_points: list[Text] = []
    confidence: float = Field(ge=0, le=1, description="对答案的把握；看不清时要低")


async def solve_photo(
    runtime: Runtime, turn: Turn, photo: bytes, paid: bool
) -> tuple[PhotoAnswer, Run | None]:
    """Also returns the run, if there is one to pay for."""
    if paid and (run := runtime.models.start(TUTOR_PHOTO, turn.account)):
        url = f"data:image/jpeg;base64,{base64.b64encode(photo).decode()}"
        parts = [
            {"type": "image_url", "image_url": {"url": url}},
            {"type": "text", "text": turn.question or "请解这道题。"},
        ]
        with suppress(ModelError):
            return await _solve(runtime, turn, run, parts, ""), run

    seen = await _recognise(runtime, turn, photo)
    question = f"{turn.question}\n{seen}".strip()
    if not question:
        return PhotoAnswer(recognised_text="", answer=NO_TEXT, confidence=0), None
    if paid and (run := runtime.models.start(TUTOR, turn.account)):
        with suppress(ModelError):
            return await _solve(runtime, turn, run, question, seen), run
    lacks_coins = not paid and bool(endpoints_for(runtime.settings, TUTOR.role))
    return await _from_lessons(runtime, turn, question, seen, lacks_coins), None


async def _from_lessons(
    runtime: Runtime, turn: Turn, question: str, seen: str, lacks_coins: bool
) -> PhotoAnswer:
    passages = await passages_for(runtime, turn, question)
    points = Names(await profile_for(runtime, turn, passages)).mentioned_in(question)
    return PhotoAnswer(
        recognised_text=seen,
        answer=unaided(passages, lacks_coins),
        knowledge_points=points,
        confidence=0,
        references=passages,
    )


async def _recognise(runtime: Runtime, turn: Turn, photo: bytes) -> str:
    await runtime.bus.store_upload(turn.id, photo)
    try:
        seen = (await ask(runtime.bus, RecogniseText(upload_id=turn.id), patience=120)).text[:4_000]
    finally:  # The only lasting copy is the one that goes with the account.
        await runtime.bus.delete_uploads(turn.id)
    await check_input(runtime, turn.user_id, seen)
    return seen


async def _solve(runtime: Runtime, turn: Turn, run: Run, content: object, seen: str) -> PhotoAnswer:
    words = f"{turn.question}\n{seen}".strip()
    passages = await passages_for(runtime, turn, words) if words else []
    profile = await profile_for(runtime, turn, passages)
    said = await run.submit_or_say(build_prompt(profile, passages, [], content), Solution)
    if isinstance(said, str):
        said = Solution(answer=said.replace("\0", "").strip() or "…", confidence=UNSTRUCTURED_CONFIDENCE)
    shown = [said.recognised_text, said.answer, *said.steps, *said.knowledge_points]
    try:
        await check_output(runtime, turn.user_id, "\n".join(shown))
    except RiskyOutput as error:
        return PhotoAnswer(recognised_text="", answer=str(error), confidence=0)
    if not passages and said.recognised_text:
        passages = await passages_for(runtime, turn, said.recognised_text)
        profile = await profile_for(runtime, turn, passages)
    names = Names(profile)
    said.knowledge_points = list(dict.fromkeys(names.find(each) or each for each in said.knowledge_points))
    said.recognised_text = seen or said.recognised_text
    return PhotoAnswer(**said.model_dump(), references=passages, ai_label=AI_LABEL)
