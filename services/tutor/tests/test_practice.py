import asyncio
from collections import Counter
from datetime import timedelta
from uuid import uuid4

import pytest
from sqlalchemy import text

from shoutan_common.moderation import AI_LABEL
from shoutan_common.tables import now
from shoutan_testing.client import eventually
from shoutan_testing.learners import COURSE, MANIFEST, answer, draw, enrol
from shoutan_testing.model import Refuse, submit
from shoutan_tutor.practice import attempts
from shoutan_tutor.practice.progress import Level
from shoutan_tutor.practice.serving import drawn_order


def blank(key):
    exercise = f"- {{point: 递归, kind: 填空, difficulty: 2, question: 填一填, answer: {key}}}"
    return {"course.yaml": MANIFEST, "题.yaml": exercise}


async def graded(learner, grade):
    async def look():
        return (await learner.ok("GET", f"/api/attempts/{grade['attempt_id']}"))["status"] == "graded"

    await eventually(look)


async def book(learner):
    entries = (await learner.ok("GET", "/api/mistakes?corrected_too=true"))["entries"]
    return [(entry["your_answer"], entry["times_wrong"], entry["corrected"]) for entry in entries]


@pytest.mark.parametrize(
    ("late_score", "meanwhile", "line"),
    [(0, "3", ("大约三", 1, True)), (0, "4", ("4", 2, False)), (100, "4", ("4", 1, False))],
)
async def test_the_book_follows_the_order_of_answers_not_of_grades(
    system, model, late_score, meanwhile, line
):
    learner = await enrol(system, blank(3), **model.settings)
    model.respond = lambda body: Refuse(503)
    exercise = await draw(learner)
    waiting = await answer(learner, exercise, "大约三")
    assert waiting["status"] == "pending"
    await answer(learner, exercise, meanwhile)

    model.respond = lambda body: submit({"score": late_score, "feedback": "已阅"})
    await graded(learner, waiting)
    assert await book(learner) == [line]


async def test_a_number_may_come_with_its_measure_word(system):
    learner = await enrol(system, blank(2))
    exercise = await draw(learner)
    verdicts = {"两口气": True, "2 个": True, "２块。": True, "3口": False, "2万": False, "2个半": False}
    assert {each: (await answer(learner, exercise, each))["correct"] for each in verdicts} == verdicts


async def test_learners_at_once_lose_no_update_of_a_shared_point(system, runtime):
    learners = [await enrol(system, blank(2)), *[await system.guest() for _ in range(5)]]
    exercises = [await draw(learner) for learner in learners]
    grades = await asyncio.gather(*map(answer, learners, exercises, "222222"))
    assert len({grade["mastery"]["after"] for grade in grades}) == 6
    assert await runtime.db.value(text("SELECT answers FROM exercises")) == 6


def test_a_due_review_is_drawn_first_more_often():
    yesterday, tomorrow = now() - timedelta(1), now() + timedelta(1)
    points = [Level(uuid4(), "due", yesterday, 0.9), Level(uuid4(), "later", tomorrow, 0.9)]
    firsts = Counter(drawn_order(points)[0].name for _ in range(2_000))
    assert firsts["due"] / 2_000 == pytest.approx(1.1 / 1.2, abs=0.04)


async def test_only_a_due_review_repeats_while_fresh_exercises_remain(system, runtime):
    sheet = "知识点,题型,难度,题目,答案\n递归,判断,2,旧题,对\n"
    sheet += "".join(f"快排,判断,2,新题{n},对\n" for n in range(30))
    learner = await enrol(system, {"course.yaml": MANIFEST, "题.csv": sheet})
    await answer(learner, await draw(learner, point="递归"), "对")
    assert "旧题" not in [(await draw(learner))["question"] for _ in range(10)]
    await runtime.db.execute(text("UPDATE skills SET review_at = now()"))
    assert "旧题" in [(await draw(learner))["question"] for _ in range(15)]


async def test_a_grade_short_of_time_finds_its_passages_by_the_rarest_terms(system, monkeypatch):
    lesson = "# 一\n\n出口\n\n" + "# 二\n\n函数\n\n" * 9
    sheet = "知识点,题型,难度,题目,答案\n递归,判断,2,函数有出口,对\n"
    learner = await enrol(system, {"course.yaml": MANIFEST, "题.csv": sheet, "1.md": lesson})
    exercise = await draw(learner)
    for effort, texts in ((20_000, ["出口", "函数", "函数"]), (3, ["出口"])):
        monkeypatch.setattr(attempts, "SEARCH_EFFORT", effort)
        assert [each["text"] for each in (await answer(learner, exercise, "错"))["references"]] == texts


async def test_a_shaky_prerequisite_is_the_point_at_fault(system):
    learner = await enrol(system, COURSE)
    await answer(learner, await draw(learner, point="递归"), "A")
    found = (await answer(learner, await draw(learner, point="快排"), "A"))["diagnosis"]
    assert (found["error_kind"], found["knowledge_point"]) == ("prerequisite", "递归")


async def test_the_model_diagnoses_once_and_the_grade_stands(system, model):
    learner = await enrol(system, COURSE, **model.settings)
    wrong = await answer(learner, await draw(learner, point="快排"), "A")
    report = {"error_kind": "prerequisite", "knowledge_point": "递归", "evidence": ["没有想到出口"]}
    model.script(submit({"score": 100, "feedback": "好"} | report))
    for _ in range(2):
        grade = await learner.ok("POST", f"/api/attempts/{wrong['attempt_id']}/diagnosis")
        assert (grade["correct"], grade["ai_label"]) == (False, AI_LABEL)
        assert grade["diagnosis"] == report | {"label": "前置知识不牢", "by": "model"}
    assert len(model.requests) == 1
    assert (await learner.ok("GET", "/api/diagnosis"))["points_at_fault"] == [{"name": "递归", "count": 1}]


@pytest.mark.parametrize("reply", [Refuse(503), submit({"score": 0, "feedback": "不对"})])
async def test_nobody_waits_for_a_diagnosis_that_is_not_coming(system, model, monkeypatch, reply):
    monkeypatch.setattr(attempts, "PATIENCE_SECONDS", 3_600)
    learner = await enrol(system, COURSE, **model.settings)
    model.respond = lambda body: reply
    wrong = await answer(learner, await draw(learner), "A")
    assert await learner.ok("POST", f"/api/attempts/{wrong['attempt_id']}/diagnosis") == wrong
