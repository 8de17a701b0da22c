import asyncio
import io

import httpx2
from PIL import Image, ImageDraw
from sqlalchemy import text

from shoutan_common.bus.streams import UPLOADS
from shoutan_common.coins import NO_COINS
from shoutan_common.moderation import AI_LABEL, RiskyOutput
from shoutan_common.tables.billing import Hold
from shoutan_gateway import abandoned, sse
from shoutan_testing.client import Answer, eventually
from shoutan_testing.learners import COURSE, ESSAY, answer, chat, draw, enrol
from shoutan_testing.model import Refuse, Say, submit

PHOTO = "/api/ai/chat/multimodal"


def photo_of(words):
    picture = Image.new("RGB", (600, 150), "white")
    ImageDraw.Draw(picture).text((30, 40), words, "black", font_size=60)
    picture.save(content := io.BytesIO(), "PNG")
    return {"file": ("题.png", content.getvalue())}


async def balance(learner):
    """Once billing has settled every turn."""

    async def settled():
        wallet = await learner.ok("GET", "/api/wallet")
        return not wallet["reserved"] and wallet

    return (await eventually(settled))["balance"]


async def test_a_dropped_stream_resumes_for_its_owner_alone(system, model):
    learner = await enrol(system, COURSE, **model.settings)
    model.script(Say([word * 60 for word in "一二三四"], gap=0.2))
    async with learner.stream("POST", "/api/ai/chat", json={"content": "快排是什么"}) as response:
        async for event in httpx2.EventSource(response):
            if event.event == "session":
                path = f"/api/ai/turns/{event.json()['turn_id']}/events"
            if event.event == "delta":
                break

    async def resume(after):
        async with learner.stream("GET", path, headers={"Last-Event-ID": after}) as response:
            return await Answer.read(response)

    rest, whole = await resume(event.id), await resume("0")
    assert event.json()["text"] + rest.text == whole.text == "".join(word * 60 for word in "一二三四")
    assert [whole[0].name, whole[1].name, whole[-1].name] == ["session", "references", "done"]
    assert (await (await system.guest()).get(path)).status_code == 404


async def test_only_the_models_words_are_labelled_and_paid_for(system, model, runtime):
    learner = await enrol(system, COURSE, **model.settings)
    await system.start("billing")
    start = await balance(learner)
    model.script("先划分")
    model.respond = lambda body: Refuse(400)
    paid, failed = [(await chat(learner, content="快排是什么")) for _ in range(2)]
    assert [(said[-1].data["coins"], said[-1].data["ai_label"]) for said in (paid, failed)] == [
        (1, AI_LABEL),
        (0, None),
    ]
    assert "基准" in failed.text
    assert await balance(learner) == start - 1


async def test_a_retried_question_is_one_turn_paid_for_once(system, model):
    learner = await enrol(system, COURSE, **model.settings)
    await system.start("billing", "ocr")
    start, key = await balance(learner), {"Idempotency-Key": "k"}
    model.script("先划分", submit({"answer": "平方", "confidence": 1}), "别人的")

    async def ask(user):
        async with user.stream("POST", "/api/ai/chat", json={"content": "快排"}, headers=key) as response:
            return await Answer.read(response)

    said = [*await asyncio.gather(ask(learner), ask(learner)), await ask(learner)]
    assert {(each[0].data["turn_id"], each.text) for each in said} == {(said[0][0].data["turn_id"], "先划分")}
    assert (await learner.post("/api/ai/chat", json={"content": "栈"}, headers=key)).status_code == 409

    seen = [await learner.ok("POST", PHOTO, files=photo_of("QuickSort"), headers=key) for _ in range(2)]
    assert [each["answer"] for each in seen] == ["平方", "平方"]
    assert (len(model.requests), await balance(learner)) == (2, start - 2)
    assert (await ask(await system.guest())).text == "别人的"


async def test_without_coins_the_lessons_answer_and_say_why(system, model, runtime):
    learner = await enrol(system, COURSE, **model.settings)
    await system.start("ocr")
    await runtime.db.execute(text("UPDATE wallets SET balance = 0"))
    said = await chat(learner, content="快排是什么")
    seen = await learner.ok("POST", PHOTO, files=photo_of("QuickSort"))
    assert all(str(NO_COINS) in words and "基准" in words for words in (said.text, seen["answer"]))
    assert (model.requests, seen["coins"], seen["ai_label"]) == ([], 0, None)


async def test_a_photo_is_moderated_and_goes_with_its_account(system, model, runtime):
    learner = await enrol(system, COURSE, **model.settings)
    await system.start("ocr")
    await (await system.admin()).ok("PUT", "/api/admin/words", json={"risky": ["casino"]})
    uploads = await runtime.bus.jetstream.object_store(UPLOADS)
    before = len(await uploads.list(ignore_deletes=True))

    assert (await learner.post(PHOTO, files=photo_of("casino"))).status_code == 422
    assert model.requests == []
    assert await runtime.db.value(text("SELECT count(photo) FROM tutor_turns")) == 0

    model.script(
        *(submit({"answer": "平方", "steps": [step], "confidence": 1}) for step in ("casino", "划分"))
    )
    risky, fine = [await learner.ok("POST", PHOTO, files=photo_of("QuickSort")) for _ in range(2)]
    assert (risky["answer"], risky["steps"]) == (str(RiskyOutput()), [])
    assert (fine["steps"], fine["coins"], fine["ai_label"]) == (["划分"], 1, AI_LABEL)

    await learner.ok("DELETE", "/api/account")
    assert await runtime.db.value(text("SELECT count(*) FROM tutor_turns")) == 0
    assert len(await uploads.list(ignore_deletes=True)) == before


async def test_an_essay_and_its_feedback_are_moderated(system, model):
    learner = await enrol(system, ESSAY, **model.settings)
    await (await system.admin()).ok("PUT", "/api/admin/words", json={"risky": ["赌博网站"]})
    exercise = await draw(learner)
    refused = await learner.post(
        "/api/exercises/submit", json={"exercise_id": exercise["id"], "answer": "赌博网站"}
    )
    assert (refused.status_code, model.requests) == (422, [])
    model.script(submit({"score": 90, "feedback": "去赌博网站"}))
    grade = await answer(learner, exercise, "自己调自己")
    assert (grade["correct"], grade["feedback"]) == (True, "")


async def test_with_no_tutor_a_question_ends_in_an_error_and_stays_free(system, model, runtime, monkeypatch):
    monkeypatch.setattr(sse, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(abandoned, "ABANDONED_SECONDS", 0.5)
    await system.start("gateway", **model.settings)
    learner = await system.guest()
    async with asyncio.timeout(10):
        assert (await chat(learner, content="快排是什么"))[-1].name == "error"
        assert (await learner.post(PHOTO, files=photo_of("QuickSort"))).status_code == 503
    assert await runtime.db.find(Hold) is None

    async def queue_is_empty():
        return not (await runtime.bus.jetstream.stream_info("jobs")).state.messages

    await system.start("tutor")
    await eventually(queue_is_empty)
    assert model.requests == []
