"""The admin's pages that belong to no tournament, in a real browser."""

from decimal import Decimal
from importlib.resources import files

import pytest
from playwright.async_api import expect

from shoutan.courses import zipped
from shoutan_common.errors import ShoutanError
from shoutan_common.jobs import Worker
from shoutan_common.llm import agents
from shoutan_common.llm.embeddings import EMBEDDINGS
from shoutan_common.messages.tutor import GradeAttempt
from shoutan_common.service import Service
from shoutan_common.tables.chat import Turn
from shoutan_common.tables.jobs import JobRow
from shoutan_gateway.console.wording import AGENTS, OPERATIONS, drafted
from shoutan_testing.browser import HOSTILE
from shoutan_testing.client import eventually
from shoutan_testing.console import log_in, sees, tap, visit
from shoutan_testing.system import running


@pytest.fixture
async def page(system, model, browser):
    await system.start("gateway", "chat", "billing", **model.settings)
    return await log_in(browser, system.settings.admin_token.get_secret_value(), "/admin/assistant")


async def test_the_assistant_is_tuned_and_what_it_did_is_seen(page, system, model, runtime):
    for label in reversed(OPERATIONS.values()):  # Each has something to say while it is empty.
        await visit(page, label)
        await expect(page.locator("main :is(.empty, .card, .sheet)").first).to_be_visible()
    for count, persona in enumerate((HOSTILE, "请严肃"), 1):
        await page.get_by_label("语气和称呼").fill(persona)
        await tap(page, "保存人设")
        await sees(page, f"历史版本（{count}）")
    await page.get_by_text("历史版本").click()
    await tap(page, "恢复")
    await expect(page.get_by_label("语气和称呼")).to_have_value(HOSTILE)
    await page.get_by_label("放行但记录的词").fill("退赛\n\n申诉")
    await tap(page, "保存词表")
    await expect(page.get_by_label("放行但记录的词")).to_have_value("退赛\n申诉")

    admin, guest = await system.admin(), await system.guest()
    model.script(HOSTILE)
    await guest.ask(await guest.open_conversation(await admin.create_tournament()), f"想退赛{HOSTILE}")
    rating = {"rating": "down", "comment": HOSTILE}
    await guest.ok("PUT", f"/api/turns/{(await runtime.db.find(Turn)).id}/rating", json=rating)
    await eventually(lambda: admin.ok("GET", "/api/admin/costs"))

    await tap(page, "关闭 AI")
    await sees(page, "已关闭")
    assert not (await guest.ok("GET", "/api/status"))["chat_enabled"]
    shown = {
        "差评": f"想退赛{HOSTILE}",
        "内容审核": "待复核",
        "操作记录": "PUT /ai-switch",
        "费用": "赛事问答",
    }
    for tab, text in shown.items():
        await visit(page, tab)
        await sees(page, text)


async def test_money_is_set_and_given(page, system):
    admin, guest = await system.admin(), await system.guest()
    await visit(page, "费用")
    await page.get_by_label("每日预算").fill("12.5")
    await tap(page, "保存预算")
    await sees(page, "预算已保存")
    assert Decimal((await admin.ok("GET", "/api/admin/budget"))["daily_yuan"]) == Decimal("12.5")
    for label, value in {"模型": "club/model&1", "输入价": "2", "缓存价": "0.1", "输出价": "8"}.items():
        await page.get_by_label(label, exact=True).fill(value)
    await tap(page, "保存价格")
    await sees(page, "club/model&1")
    await tap(page, "还原")
    await expect(page.get_by_text("club/model&1")).to_have_count(0)

    wallet = await guest.ok("GET", "/api/wallet")
    await visit(page, "金币")
    await page.get_by_label("账号编号（").fill(wallet["user_id"])
    await page.get_by_label("赠送多少").fill("30")
    async with page.expect_navigation():
        await tap(page, "赠送")
    await sees(page, f"余额 {wallet['balance'] + 30}")
    await page.get_by_label("每个多少金币").fill("7")
    await tap(page, "生成")
    await sees(page, "新的充值码")
    code = await page.locator("dialog pre").inner_text()
    assert (await guest.ok("POST", "/api/wallet/top-up", json={"code": code}))["coins"] == 7


async def test_a_course_is_imported(page, system):
    await system.start("tutor")
    await visit(page, "课程")
    course = zipped(files("shoutan.demo") / "course_folders/data-structures")
    for content, outcome in ((b"not a zip", page.get_by_role("alert")), (course, page.get_by_role("dialog"))):
        upload = {"name": "课程.zip", "mimeType": "application/zip", "buffer": content}
        await page.get_by_label("压缩包").set_input_files(upload)
        await tap(page, "导入课程")
        await expect(outcome).to_be_visible()
    await tap(page, "关闭")
    await expect(page.locator("tbody")).to_contain_text("数据结构")


async def test_a_failed_job_is_retried(page, system, runtime):
    faults = [ShoutanError(HOSTILE)]

    async def handle(*_):
        if faults:
            raise faults.pop()

    grader = Service("grader", [Worker(GradeAttempt, handle)])
    await system.enter_async_context(running(grader, system.settings))
    await runtime.send(runtime.db, GradeAttempt())
    await eventually(lambda: runtime.db.find(JobRow, JobRow.status == "failed"))
    await visit(page, "失败任务")
    await sees(page, HOSTILE)
    await tap(page, "重试")
    await sees(page, "没有失败的任务")
    await eventually(lambda: runtime.db.find(JobRow, JobRow.status == "done"))


def test_drafted_rules_are_put_in_words():
    tiers = [{"award": "定为1段", "percent": 35, "sex": "female"}, {"award": "定1级", "min_wins": 0}]
    assert (
        drafted("promotion", {"tiers": tiers, "rounding": "up"})
        == "女子、前35%：定为1段；至少胜0局：定1级；名额进一"
    )
    assert drafted("scoring", {"win": 1}) == "胜 1，和 0.5，轮空 1"


def test_whatever_spends_money_has_a_chinese_label():
    spenders = {each.name for each in vars(agents).values() if isinstance(each, agents.Agent)}
    assert set(AGENTS) == spenders | {EMBEDDINGS}
