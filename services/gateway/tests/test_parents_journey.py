"""A parent in real Chromium, on a phone."""

import pytest
from playwright.async_api import expect

from shoutan.demo import SHEETS
from shoutan_testing.assistant import import_sheets, store_rulebook
from shoutan_testing.browser import HOSTILE, fits_the_screen
from shoutan_testing.model import Say

RECORD_LABELS = """() => {
    window.labels = [];
    const note = (changes) => labels.push(...changes.flatMap((change) => [...change.addedNodes])
        .filter((node) => node.className === "loading").map((node) => node.textContent));
    new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
}"""


def one_board(round, board, black=HOSTILE, white="乙乙", team="甲队"):
    header = "台号,黑方编号,黑方姓名,黑方单位,白方编号,白方姓名,白方单位"
    text = f"A组 第{round}轮对阵表\n{header}\n{board},1,{black},{team},2,{white},乙队\n"
    return f"round{round}.csv", text.encode()


@pytest.fixture
async def admin(system, model):
    await system.start("gateway", "extract", "chat", "billing", **model.settings)
    return await system.admin()


async def ask(page, question):
    await page.get_by_label("你的问题").fill(question)
    await page.get_by_role("button", name="发送").click()


async def test_a_parent_finds_and_follows_a_child_and_sees_the_next_round_come(admin, browser):
    *posted, next_round = sorted(SHEETS.glob("dingduan-*.csv"))
    tournament = await import_sheets(admin, posted, "新春杯")
    await store_rulebook(admin, tournament)

    page = await browser.open("/")
    await page.get_by_label("赛事名称").fill("新春")
    await page.get_by_role("button", name="找赛事").click()
    await page.get_by_role("link", name="新春杯").click()
    await page.get_by_label("找孩子").fill("lzy")
    await page.locator("#found").get_by_role("link", name="林知远").click()
    await expect(page.locator(".seat h2")).to_have_text("第4轮")
    await page.get_by_role("button", name="关注").click()

    await expect(page.locator("#connection")).to_have_text("自动更新中")
    await admin.upload(tournament, next_round)
    await expect(page.locator(".seat h2")).to_have_text("第5轮")
    board = next(line for line in next_round.read_text().splitlines() if "林知远" in line).split(",")[0]
    await expect(page.locator(".seat .board dd")).to_have_text(f"{board} 台")
    await expect(page.locator("#toast")).to_contain_text(f"第5轮：{board}台")

    await page.get_by_role("link", name="全部名次").click()
    await expect(page.locator("tr.followed a")).to_have_text("林知远")
    for tab, words in {
        "对阵": "第5轮对阵",
        "总成绩": "林知远",
        "升段": "官方名单还没有公布",
        "规程": "竞赛办法",
    }.items():
        await page.locator(".tabs").get_by_role("link", name=tab).click()
        await expect(page.locator("#live")).to_contain_text(words)
        assert await fits_the_screen(page)

    await page.goto("/")
    await page.locator("#followed").get_by_role("link", name="林知远").click()
    await expect(page.get_by_role("button", name="已关注")).to_be_visible()
    assert await page.evaluate("localStorage['shoutan.token']") is None


async def test_a_page_that_was_offline_says_so_and_catches_up(admin, browser):
    tournament = await import_sheets(admin, [one_board(1, 7, "甲甲")])
    page = await browser.open(f"/t/{tournament}/players/1?group=A组")
    await expect(page.locator("#connection")).to_have_text("自动更新中")

    await page.context.set_offline(True)
    await expect(page.locator("#connection")).to_contain_text("连接中断")
    await admin.upload(tournament, one_board(1, 8, "甲甲"))
    await page.context.set_offline(False)
    await expect(page.locator(".seat .board dd")).to_have_text("8 台")


async def test_an_open_page_follows_a_corrected_name_and_an_undone_player(admin, browser):
    tournament = await admin.create_tournament()
    imported = await admin.upload(tournament, one_board(1, 7, "甲甲"))
    page = await browser.open(f"/t/{tournament}/players/1?group=A组")
    renamed = {"group": "A组", "number": "1", "name": "贾甲"}
    rename = await admin.ok("POST", f"/api/admin/tournaments/{tournament}/renames", json=renamed)
    await expect(page.locator("h1")).to_have_text("贾甲")
    for change in (rename, imported):
        await admin.ok("POST", f"/api/admin/imports/{change['id']}/undo")
    await expect(page.locator("h1")).to_have_text("没有找到")


async def test_a_parent_asks_reloads_stops_and_sees_the_cost(admin, model, browser):
    tournament = await import_sheets(admin, [SHEETS / "dingduan-round5.csv"])
    opening = "先说**结论**：" + "他下得很稳。" * 60
    model.script(Say(calls=[("query_rankings", {"group": "定段组"})]), Say(opening, delay=0.2, then="stall"))

    page = await browser.open(f"/t/{tournament}")
    await page.get_by_role("link", name="问 AI 助手").click()
    await page.evaluate(RECORD_LABELS)
    await ask(page, "林知远下一轮对谁")
    await expect(page.locator(".fact h3").first).to_contain_text("林知远")
    await expect(page.locator(".answer strong")).to_have_text("结论")
    assert "查询名次" in await page.evaluate("labels")

    await page.reload()
    await expect(page.locator(".answer strong")).to_have_text("结论")
    await page.get_by_role("button", name="停止").click()
    await expect(page.locator(".turn-foot")).to_contain_text("已停止")

    model.script("| 组 | 分 |\n|---|---|\n| 定段组 | 10 |\n\n1. 赢棋\n   - 两盘\n2. 休息")
    await page.get_by_role("button", name="升段要几分").click()
    last = page.locator(".turn").nth(1)
    await expect(last.locator(".answer td")).to_have_text(["定段组", "10"])
    await expect(last.locator(".answer ol ul li")).to_have_text("两盘")
    await expect(last.locator(".turn-foot")).to_contain_text("金币")
    await last.get_by_role("button", name="不对").click()
    await expect(last.get_by_role("button", name="不对", pressed=True)).to_be_visible()

    await page.reload()
    await expect(last.get_by_role("button", name="不对", pressed=True)).to_be_visible()
    await expect(last.locator(".badge")).to_have_text((await admin.ok("GET", "/api/status"))["ai_label"])
    await expect(page.locator(".turn-foot").first).to_contain_text("已停止")


async def test_a_broken_stream_goes_on_from_its_last_event(admin, model, browser):
    tournament = await import_sheets(admin, [SHEETS / "dingduan-round5.csv"])
    model.script(Say(["一二三。", "四五六。"]))
    page = await browser.open(f"/t/{tournament}/chat")

    async def cut_short(route):
        whole = await route.fetch()
        body = await whole.body()
        await route.fulfill(response=whole, body=body[: body.index(b"event: delta") + 22])

    await page.route("**/messages", cut_short)
    await ask(page, "林知远下一轮对谁")
    await expect(page.locator(".turn-foot")).to_contain_text("金币")
    await expect(page.locator(".answer")).to_have_text("一二三。四五六。")
    await expect(page.locator(".fact h3")).to_have_count(1)


async def test_without_a_model_the_facts_are_shown_once_and_free(system, browser):
    await system.start("gateway", "extract", "chat")
    tournament = await import_sheets(await system.admin(), [SHEETS / "dingduan-round5.csv"])
    page = await browser.open(f"/t/{tournament}/chat")
    await page.get_by_role("button", name="前八名是谁").click()
    await expect(page.locator(".turn-foot")).to_contain_text("免费")
    leader = (await page.locator(".fact li > span").first.inner_text()).lstrip("1").strip()
    assert (await page.locator(".turn").inner_text()).count(leader) == 1
    await expect(page.locator(".turn-foot .badge")).to_have_count(0)


async def test_a_question_that_could_not_be_sent_can_be_sent_again(admin, model, browser):
    page = await browser.open(f"/t/{await admin.create_tournament()}/chat")
    model.script("你好。")
    await page.context.set_offline(True)
    await ask(page, "你好")
    await expect(page.get_by_role("alert")).to_contain_text("连不上服务器")
    await page.context.set_offline(False)
    await page.get_by_role("button", name="重试").click()
    await expect(page.locator(".answer")).to_have_text("你好。")


async def test_hostile_names_and_a_models_html_stay_text(admin, model, browser):
    tournament = await import_sheets(admin, [one_board(1, 1, team=HOSTILE)], HOSTILE)
    await store_rulebook(admin, tournament, f"一、主办单位：{HOSTILE}")
    page = await browser.open("/")
    for path in (
        "",
        "/pairings",
        "/crosstable",
        "/promotions",
        "/rulebook",
        f"/search?q={HOSTILE}",
        "/players/1",
    ):
        await page.goto(f"/t/{tournament}{path}")
        await expect(page.locator("main")).to_contain_text(HOSTILE)
        assert await page.locator("img[src=x]").count() == 0
        assert await fits_the_screen(page), path
    await page.get_by_role("button", name="关注").click()
    await page.goto("/")
    await expect(page.locator("#followed")).to_contain_text("onerror")

    html = f"<script>alert(2)</script>{HOSTILE}"
    model.respond = lambda _: Say(f"{html}\n\n- **{html}**\n\n[点我](javascript:alert%283%29) ![图](/x.png)")
    await page.goto(f"/t/{tournament}/chat")
    await ask(page, "A组1号下一轮对谁")
    await expect(page.locator(".answer")).to_have_text(f"{html}{html}点我 图")
    await expect(page.locator(".fact h3")).to_contain_text("onerror")
    assert await page.locator("main img, main script, .answer a").count() == 0


async def test_a_parent_tops_up_moves_to_a_new_phone_and_leaves(admin, system, browser):
    [code] = (await admin.ok("POST", "/api/admin/top-up-codes", json={"coins": 50}))["codes"]
    balance = str(system.settings.welcome_coins + 50)
    old = await browser.open("/me")
    await old.get_by_role("button", name="开通账号").click()
    for typed, reply in (("不是码", "充值码"), (code, "已充入 50 金币")):
        await old.get_by_label("充值码").fill(typed)
        await old.get_by_role("button", name="充值").click()
        await expect(old.locator("#toast")).to_contain_text(reply)
    await expect(old.locator("#balance")).to_have_text(balance)
    await old.get_by_role("button", name="生成恢复码").click()
    await expect(old.locator("#recovery-code")).to_be_visible()
    recovery = await old.locator("#recovery-code").inner_text()

    new = await browser.open("/me")
    await new.get_by_label("恢复码").fill(recovery)
    await new.get_by_role("button", name="找回").click()
    await expect(new.locator("#balance")).to_have_text(balance)
    await new.get_by_role("button", name="注销账号").click()
    await expect(new.get_by_role("button", name="开通账号")).to_be_visible()
    refused = await (await system.client()).post("/api/auth/recover", json={"recovery_code": recovery})
    assert refused.status_code == 401
