import asyncio
import io

import pytest
from aiohttp import web
from PIL import Image, ImageDraw
from sqlalchemy import text

from shoutan_testing.client import eventually
from shoutan_testing.http import serving
from shoutan_testing.learners import COURSE, ESSAY, MANIFEST, SHEET, answer, chat, draw, enrol, upload
from shoutan_testing.model import Refuse, submit


async def test_a_learner_goes_through_the_whole_loop(system):
    learner = await enrol(system, COURSE)
    said = await chat(learner, content="快速排序是什么", subject="算法")
    assert [event.name for event in said] == ["session", "references", "delta", "done"]
    assert "基准" in said.text
    assert (await chat(learner, content="今天天气")).all("references") == [{"passages": []}]

    exercise = await draw(learner, point="quick sort")
    assert "answer" not in exercise
    wrong = await answer(learner, exercise, "ａ")
    assert (wrong["correct"], wrong["answer"], len(wrong["references"])) == (False, "B", 3)
    assert wrong["mastery"]["after"] < 0.5
    assert await answer(learner, exercise, "A") == wrong
    assert (await learner.ok("GET", "/api/mistakes"))["entries"][0]["times_wrong"] == 1
    assert (await (await system.guest()).get(f"/api/attempts/{wrong['attempt_id']}")).status_code == 404
    assert (await answer(learner, exercise, "B"))["mastery"] is None
    assert (await learner.ok("GET", "/api/mistakes"))["total"] == 0
    assert (await learner.ok("GET", "/api/diagnosis"))["weak_points"] == ["快速排序"]

    path = await learner.ok("POST", "/api/exercises/targeted", json={"subject": "算法"})
    assert [(s["reason"], len(s["exercises"])) for s in path["steps"]] == [("probe", 1), ("weak", 2)]
    plan = await learner.ok("POST", "/api/study-plan", json={"daily_minutes": 10})
    assert all(day["minutes"] <= 10 for day in plan["days"])
    assert plan["days"][0]["tasks"][0]["knowledge_point"] == "递归"

    grades = [await answer(learner, await draw(learner, point="递归"), ["B"]) for _ in range(15)]
    assert len({grade["exercise_id"] for grade in grades[:11]}) == 11
    assert sum(bool(grade["congratulation"]) for grade in grades) == 1

    before = await learner.ok("GET", "/api/mastery")
    assert (await upload(system, COURSE | {"2.md": "# 别的\n\n新课文。"})).json()["changed"]
    assert await learner.ok("GET", "/api/mastery") == before


async def test_parallel_submits_lose_no_update_and_count_once(system, runtime):
    learner = await enrol(system, COURSE)
    exercises = [await draw(learner) for _ in range(10)]
    await asyncio.gather(*(answer(learner, exercise, "B") for exercise in exercises * 2))
    for table in ("learners", "skills", "points", "exercises"):
        assert await runtime.db.value(text(f"SELECT sum(answers) FROM {table}")) == 10


async def test_an_answer_is_graded_later_when_the_model_is_down(system, model):
    learner = await enrol(system, ESSAY, **model.settings)
    marks = {"score": 40, "feedback": "不全", "error_kind": "incomplete", "evidence": ["没说自己"]}
    model.script(Refuse(503), submit(marks))
    grade = await answer(learner, await draw(learner), "调用函数")
    assert (grade["correct"], grade["answer"]) == (None, "调用自己")

    async def graded():
        found = await learner.ok("GET", f"/api/attempts/{grade['attempt_id']}")
        return found["status"] == "graded" and found

    later = await eventually(graded)
    assert (later["correct"], later["diagnosis"]["by"]) == (False, "model")
    assert later["mastery"]["after"] < 0.5


async def test_the_model_answers_words_and_photos(system, model, runtime):
    vision = {"vision": {"model": model.provider.model}}
    learner = await enrol(system, COURSE, **model.settings, llm_roles=vision)
    solved = {
        "recognised_text": "快速排序",
        "answer": "平方",
        "knowledge_points": ["快排"],
        "confidence": 0.9,
    }
    model.script("先划分", "因为基准", "选 B", submit(solved), "加油")
    first = await chat(learner, content="快速排序是什么")
    assert first.all("done")[0]["coins"] > 0
    await chat(learner, content="为什么", session_id=first[0].data["id"])
    assert [m["content"] for m in model.requests[1]["messages"][1:]] == ["快速排序是什么", "先划分", "为什么"]

    Image.new("RGB", (2560, 1000)).save(photo := io.BytesIO(), "PNG")
    files = {"file": ("题.png", photo.getvalue())}
    loose, neat = [await learner.ok("POST", "/api/ai/chat/multimodal", files=files) for _ in range(2)]
    assert (loose["answer"], loose["confidence"], neat["knowledge_points"]) == ("选 B", 0.3, ["快速排序"])
    kept = await runtime.db.value(text("SELECT photo FROM tutor_turns WHERE photo IS NOT NULL"))
    assert Image.open(io.BytesIO(kept)).size == (1280, 500)
    assert (await learner.ok("POST", "/api/study-plan", json={}))["advice"] == "加油"


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"course.yaml": MANIFEST.replace("{name: 递归}", "{name: 递归, prerequisites: [快排]}")}, "成了环"),
        ({"题库.csv": SHEET + "堆,单选,1,题,甲,乙,A\n"}, "第 26 行：知识点“堆”"),
        ({"题库.csv": SHEET + "递归,单选,1,题,甲,乙,C\n"}, "第 26 行：答案“C”"),
    ],
)
async def test_an_import_names_its_faults(system, change, named):
    await system.start("gateway", "tutor")
    assert named in (await upload(system, COURSE | change)).json()["detail"]


async def test_vectors_find_what_keywords_miss(system, monkeypatch):
    async def embed(request):
        texts = (await request.json())["input"]
        vectors = [[1, 0] if "平方" in each or "慢" in each else [0, 1] for each in texts]
        return web.json_response({"data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)]})

    async def found():
        return (await chat(learner, content="会变慢", subject="算法")).all("references")[0]["passages"]

    app = web.Application()
    app.add_routes([web.post("/v1/embeddings", embed)])
    with serving(app) as url:
        monkeypatch.setenv("SHOUTAN_EMBEDDINGS_BASE_URL", f"{url}/v1")
        monkeypatch.setenv("SHOUTAN_EMBEDDINGS_MODEL", "fake")
        learner = await enrol(system, COURSE)
        assert [passage["text"] for passage in await eventually(found)] == ["最坏是平方级。"]


async def test_a_lesson_shows_its_picture(system):
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    learner = await enrol(
        system, COURSE | {"1.md": "![图](图/一(1).png)", "图/一(1).png": picture.getvalue()}
    )
    (subject,) = await learner.ok("GET", "/api/subjects")
    lesson = await learner.ok("GET", f"/api/lessons/{subject['lessons'][0]['id']}")
    assert (await learner.get(lesson["markdown"][5:-1])).headers["content-type"] == "image/png"


async def test_without_a_vision_model_a_photo_goes_through_ocr(system):
    learner = await enrol(system, COURSE)
    await system.start("ocr")
    picture = Image.new("RGB", (600, 150), "white")
    ImageDraw.Draw(picture).text((30, 40), "QuickSort", "black", font_size=60)
    picture.save(photo := io.BytesIO(), "PNG")
    form = {"files": {"file": ("题.png", photo.getvalue())}, "data": {"subject": "算法"}}
    assert (await learner.ok("POST", "/api/ai/chat/multimodal", **form))["knowledge_points"] == ["快速排序"]


async def test_a_question_may_use_an_alias(system):
    learner = await enrol(system, COURSE)
    assert "基准" in (await chat(learner, content="什么是QuickSort")).text
