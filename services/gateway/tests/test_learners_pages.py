"""A learner's journey in Chromium, on a phone."""

import asyncio
import io
import json
import re

import pytest
from PIL import Image
from playwright.async_api import expect

from shoutan.courses import zipped
from shoutan_testing.browser import HOSTILE, fits_the_screen
from shoutan_testing.model import Refuse, Say, submit

BOARD = "```board\n. X .\nX O X\n. a .\n```"
POINTS = [{"name": "数气"}, {"name": "提子", "prerequisites": ["数气"]}, {"name": HOSTILE}]
CHOICE = {"kind": "单选", "options": [HOSTILE, "下在 a"], "answer": "B", "explanation": HOSTILE}
EXERCISES = [
    *({"point": "提子", "question": f"怎样提子（{n}）\n\n{BOARD}"} | CHOICE for n in range(3)),
    {"point": "数气", "kind": "填空", "question": "角上一子有几口气", "answer": "2"},
    {"point": HOSTILE, "kind": "简答", "question": "什么是眼", "answer": "围住的空点"},
]


def picture():
    Image.new("RGB", (60, 40), "tan").save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.fixture
def enrol(system, browser, tmp_path):
    async def open_page(path, exercises=EXERCISES, **settings):
        (folder := tmp_path / "course").mkdir()
        (folder / "course.yaml").write_text(
            json.dumps({"name": "吃子课", "description": HOSTILE, "points": POINTS})
        )
        (folder / "题.yaml").write_text(json.dumps([each | {"difficulty": 2} for each in exercises]))
        (folder / "1.md").write_text(f"# 提子\n\n没有气的棋子要提掉。{HOSTILE}\n\n{BOARD}\n\n![棋盘](图.png)")
        (folder / "图.png").write_bytes(picture())
        await system.start("gateway", "tutor", **settings)
        await (await system.admin()).ok(
            "POST", "/api/admin/courses", files={"file": ("c.zip", zipped(folder))}
        )
        return await browser.open(path)

    return open_page


async def click(page, name, role="button"):
    await page.get_by_role(role, name=name).first.click()
    await page.wait_for_load_state()


async def shows(page, *texts):
    for text in texts:
        await expect(page.locator("main")).to_contain_text(text, use_inner_text=True)
    assert await fits_the_screen(page)
    assert not await page.locator("img[src=x]").count()
    assert not re.search(r"\b(undefined|null|false|NaN)\b|\[object", await page.inner_text("main"))


async def test_a_learner_reads_practises_corrects_and_plans_with_no_model(enrol):
    page = await enrol("/learn")
    await shows(page, HOSTILE)
    await click(page, "第 1 课", "link")
    await expect(page.get_by_role("img", name="棋图")).to_have_accessible_name(
        re.compile("白 2行2列.*a 3行2列")
    )
    await expect(page.locator(".board .black")).to_have_count(3)
    await expect(page.get_by_alt_text("棋盘")).to_have_js_property("naturalWidth", 60)
    await shows(page, HOSTILE)

    await click(page, "错题本", "link")
    await shows(page, "错题本是空的")
    await click(page, "知识图", "link")
    await shows(page, "还没测 3", HOSTILE)
    await expect(page.locator(".graph path")).to_have_count(1)
    await click(page, "提子")
    await shows(page, "先学：数气")
    await click(page, "练这一点", "link")

    await click(page, "提交")
    await expect(page.locator("#toast")).to_have_text("请先作答。")
    await page.get_by_label(HOSTILE).check()
    await click(page, "提交")
    await shows(page, "答错了", "掌握度 50% →", "错因", "再读一读")
    await expect(page.locator(".option.right")).to_contain_text("下在 a")
    await click(page, "下一题")
    await expect(page.locator(".verdict")).to_have_count(0)

    await click(page, "知识图", "link")
    await expect(page.locator(".point.weak")).to_contain_text("提子")
    await click(page, "计划", "link")
    await page.get_by_label("安排几天").select_option("3")
    await expect(page.locator(".day")).to_have_count(3)
    await shows(page, "提子", "分钟")

    await click(page, "错题本", "link")
    await page.get_by_text("看答案和错因").click()
    await shows(page, "错过 1 次", "我答的")
    await click(page, "重做")
    await page.get_by_label("下在 a").check()
    await click(page, "提交")
    await shows(page, "答对了")
    await page.reload()
    await shows(page, "错题本是空的")
    await page.get_by_label("也显示已订正的题").check()
    await expect(page.locator(".mistake")).to_contain_text("已订正")

    await click(page, "去补弱项", "link")
    await shows(page, "第 1 / 3 题 · 摸个底")
    await page.get_by_label("你的答案").fill("2")
    for onward in ("下一题", "下一题", "完成"):
        await click(page, "提交")
        await shows(page, "答对了")
        await click(page, onward)
        if onward != "完成":
            await page.get_by_label("下在 a").check()
    await shows(page, "这一组练完了")

    await click(page, "提问", "link")
    await send(page, "怎样提子")
    await shows(page, "没有气的棋子要提掉", "免费")


async def send(page, question):
    await page.get_by_label("你的问题").fill(question)
    await click(page, "发送")


async def test_a_learner_asks_in_words_and_by_photo(enrol, model):
    page = await enrol("/learn/ask", **model.settings, llm_roles={"vision": {"model": model.provider.model}})
    outside = "![图](/api/status)"
    model.script(
        Say([f"**先数气** {HOSTILE} {outside}。\n" * 9, f"\n{BOARD}\n", "讲完了。"], gap=0.5), "因为没气。"
    )
    await send(page, f"怎样提子 {HOSTILE}")
    await shows(page, "先数气")
    await page.reload()
    await shows(page, "讲完了", HOSTILE, "金币")
    await expect(page.locator(".answer .board")).to_have_count(1)
    await expect(page.locator(".answer img")).to_have_count(0)
    await page.get_by_text("课文出处").click()
    await shows(page, "没有气的棋子要提掉")
    await send(page, "为什么")
    await shows(page, "因为没气")
    assert "讲完了" in model.requests[1]["messages"][-2]["content"]

    await page.set_input_files("#photo", {"name": "a.png", "mimeType": "image/png", "buffer": b"no picture"})
    await expect(page.get_by_role("alert")).to_contain_text("重试")
    model.script(
        submit({"recognised_text": HOSTILE, "answer": "下在 a", "steps": ["先找气"], "confidence": 0.4})
    )
    async with page.expect_file_chooser() as chooser:
        await click(page, "拍照")
    await (await chooser.value).set_files({"name": "题.png", "mimeType": "image/png", "buffer": picture()})
    await shows(page, f"认出的题目：{HOSTILE}", "先找气", "把握 40%，请核对")


async def test_a_grade_that_comes_late_and_the_models_diagnosis(enrol, model):
    page = await enrol("/learn/practice", EXERCISES[-1:], **model.settings)
    model.script(Refuse(503), submit({"score": 40, "feedback": f"不全 {HOSTILE}"}))
    await page.get_by_label("你的答案").fill("一个点")
    await click(page, "提交")
    await shows(page, "还没有批改", "围住的空点")
    await shows(page, "答错了 · 40 分", f"不全 {HOSTILE}", "内容由AI生成")

    model.script(
        submit({"score": 40, "feedback": "不全", "error_kind": "incomplete", "evidence": ["没说围住"]})
    )
    await click(page, "请 AI 分析错因")
    await shows(page, "答得不全", "没说围住")


async def test_a_long_book_is_read_page_by_page(enrol, system):
    page = await enrol(
        "/learn/mistakes", [{"point": "提子", "question": f"第{n}题"} | CHOICE for n in range(23)]
    )
    await shows(page, "错题本是空的")
    learner = await system.client(await page.evaluate("localStorage.getItem('shoutan.token')"))
    for _ in range(23):
        exercise = await learner.ok("GET", "/api/exercises/next")
        await learner.ok("POST", "/api/exercises/submit", json={"exercise_id": exercise["id"], "answer": "A"})
    await page.reload()
    await click(page, "重做")
    await page.get_by_label("下在 a").check()
    await click(page, "提交")
    await shows(page, "答对了")
    await click(page, "更多")
    await expect(page.locator(".mistake")).to_have_count(22)


async def test_loading_failing_and_switched_off(enrol, system):
    page, release = await enrol("/learn"), asyncio.Event()

    async def fail(route):
        await release.wait()
        await route.abort()

    await page.route("**/api/mastery*", fail, times=1)
    await click(page, "知识图", "link")
    await shows(page, "正在加载")
    release.set()
    await shows(page, "连不上服务器")
    await click(page, "重试")
    await shows(page, "还没测 3")

    await page.goto("/learn?subject=象棋")
    await shows(page, "没有“象棋”这门课")
    await (await system.admin()).ok("PUT", "/api/admin/ai-switch", json={"enabled": False})
    await page.goto("/learn/ask")
    await shows(page, "AI 老师暂时关闭")
    await expect(page.get_by_role("link", name="提问")).to_have_count(0)


async def test_with_no_course_the_page_says_so(system):
    await system.start("gateway")
    assert "还没有课程" in (await (await system.client()).get("/learn")).text
