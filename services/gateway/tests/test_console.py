"""An organiser's and a referee's work, in a real browser."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.async_api import expect

from shoutan_common.tables.tournaments import GameRow, Group, Player, Tournament
from shoutan_gateway.console import tournaments
from shoutan_testing.browser import HOSTILE
from shoutan_testing.client import SAMPLES
from shoutan_testing.console import log_in, sees, tap, visit
from shoutan_testing.documents import AUTUMN
from shoutan_tournament.rules.regulations import GroupRules

HEADER = "台号,黑方编号,黑方姓名,结果,白方编号,白方姓名"


def sheet(round, *boards):
    text = "\n".join([f"定段组 第{round}轮对阵表", HEADER, *boards])
    return {"name": f"第{round}轮.csv", "mimeType": "text/csv", "buffer": text.encode()}


FIRST = sheet(1, "1,1,林知远,,2,陈一诺", "2,3,王子墨,,4,赵清和")
NUMBER_TWICE = sheet(2, "1,1,林知远,,3,王子墨", "2,2,陈一诺,,3,赵清和")


@pytest.fixture
async def token(system):
    await system.start("gateway", "extract", public_url="https://go.example.org/")
    return system.settings.admin_token.get_secret_value()


async def test_an_organiser_runs_a_tournament(token, browser, system, runtime):
    page = await log_in(browser, token)
    await sees(page, "还没有赛事")
    await page.get_by_label("赛事名称").fill(HOSTILE)
    await tap(page, "创建")
    await sees(page, "还没有导入过文件")

    await page.wait_for_load_state()
    empty = {"name": f"{HOSTILE}.csv", "mimeType": "text/csv", "buffer": b""}
    await page.get_by_label("选择文件").set_input_files([FIRST, empty, NUMBER_TWICE])
    await sees(page, "定段组第1轮，2台")
    await sees(page, "未导入")
    async with page.expect_navigation():
        await tap(page, "去核对", "link")
    await expect(page.locator("td.doubtful")).to_have_text(["3", "3"])
    await page.get_by_label("赵清和的编号与别人重复").fill("4")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("button", name="确认导入")).to_be_focused()
    await page.get_by_role("cell", name="陈一诺").click()
    await expect(page.get_by_label("第4行第3列")).to_have_value("陈一诺")
    await tap(page, "确认导入")
    await sees(page, "已生效")
    await tap(page, "← 返回赛事", "link")

    await visit(page, "棋手")
    await page.get_by_text("1号 林知远").click()
    await page.get_by_label("姓名").first.fill(HOSTILE)
    await tap(page, "保存")
    await sees(page, f"1号 {HOSTILE}")

    await visit(page, "成绩")
    await sees(page, "还有 2 台没有结果")
    await page.get_by_role("button", name="王子墨").click()
    await sees(page, "还有 1 台没有结果")
    await page.get_by_label("其他结果").last.select_option(label="和棋")
    await sees(page, "这一轮的结果齐了")
    games = await runtime.db.find_all(GameRow, GameRow.round == 2, order_by=GameRow.board)
    assert [(game.white, game.result) for game in games] == [("3", "white_win"), ("4", "draw")]

    await tap(page, "打印这一轮", "link")
    await expect(page.locator(".paper tbody tr").first).to_contain_text(HOSTILE)
    await visit(page, "导入")
    await tap(page, "撤销")
    await sees(page, "已撤销")
    assert await runtime.db.find(GameRow, GameRow.result == "draw") is None

    parent, address = await system.client(), f"/t/{(await runtime.db.find(Tournament)).id}"
    await visit(page, "海报")
    code = Image.open(io.BytesIO(await page.get_by_alt_text("二维码").screenshot())).convert("L")
    assert cv2.QRCodeDetectorAruco().detectAndDecode(np.array(code))[0] == f"https://go.example.org{address}"
    await tap(page, "发布")
    await sees(page, "家长看到的页面")
    assert (await parent.get(address)).status_code == 200
    await visit(page, "设置")
    await tap(page, "下架")
    await sees(page, "未发布")
    assert (await parent.get(address)).status_code == 404
    await tap(page, "删除赛事")
    await sees(page, "还没有赛事")
    await tap(page, "退出")
    await sees(page, "主办方登录")


async def test_a_dropped_file_is_given_its_round_and_then_rejected(token, browser, system, runtime):
    page = await log_in(browser, token, f"/admin/t/{await (await system.admin()).create_tournament()}")
    await page.wait_for_load_state()
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "对阵.csv"));
        dataTransfer.items.add(new File([new Uint8Array(11 * 2 ** 20)], "录像.mp4"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    await page.evaluate(drop, NUMBER_TWICE["buffer"].decode().replace("第2轮", ""))
    await sees(page, "录像.mp4：文件太大了")
    async with page.expect_navigation():
        await tap(page, "重试", "link")
    await page.get_by_label("轮次").fill("2")
    await tap(page, "重新读取")
    await sees(page, "请核对：定段组第2轮")
    await page.wait_for_load_state()
    await tap(page, "不导入")
    await sees(page, "已被拒绝")
    assert not await runtime.db.find_all(GameRow)


async def test_what_is_left_to_do_stays_in_view(token, browser, system, monkeypatch):
    monkeypatch.setattr(tournaments, "PAGE_SIZE", 1)
    admin = await system.admin()
    tournament = await admin.create_tournament()
    for file in (NUMBER_TWICE, FIRST):
        await admin.upload(tournament, (file["name"], file["buffer"]))
    page = await log_in(browser, token, f"/admin/t/{tournament}")
    await expect(page.locator("#history .list .badge")).to_have_text(["待确认", "已生效"])
    await tap(page, "定段组", "link")
    await sees(page, "还没有填轮数")


async def test_a_poster_that_no_phone_could_open_says_so(browser, system):
    await system.start("gateway")
    poster = f"/admin/t/{await (await system.admin()).create_tournament()}/poster"
    await sees(await log_in(browser, system.settings.admin_token.get_secret_value(), poster), "手机打不开")


async def test_a_doubtful_photo_is_corrected_beside_its_picture(token, browser, system, runtime):
    await system.start("ocr")
    picture = Image.open(SAMPLES / "pairings/screenshot.png").convert("RGB").crop((0, 0, 1_225, 268))
    spot = (442, 182, 472, 214)
    picture.paste(picture.crop(spot).filter(ImageFilter.GaussianBlur(3)), spot)
    picture.save(photo := io.BytesIO(), "PNG")

    page = await log_in(browser, token, f"/admin/t/{await (await system.admin()).create_tournament()}")
    await page.get_by_label("拍照").set_input_files(
        {"name": "photo.png", "mimeType": "image/png", "buffer": photo.getvalue()}
    )
    await page.get_by_role("link", name="去核对").click(timeout=60_000)
    await expect(page.locator(".source rect")).to_have_count(1)
    await page.locator(".doubt").get_by_role("textbox").fill("肖皓宇")
    await tap(page, "确认导入")
    await sees(page, "已生效")
    assert (await runtime.db.find(Player, Player.number == "17")).name == "肖皓宇"


async def test_pasted_regulations_are_checked_and_edited(token, browser, runtime):
    page = await log_in(browser, token)
    await page.get_by_label("规程的链接或全文").fill(AUTUMN)
    await tap(page, "读取规程")
    await expect(page.get_by_role("row").filter(has_text="开始日期")).to_contain_text("2026-10-03")
    await expect(page.get_by_role("row").filter(has_text="开始日期").locator("q")).to_contain_text("10月3")

    await visit(page, "设置")
    await page.get_by_label("开始日期").fill("2026-10-05")
    await tap(page, "保存信息")
    await expect(page.get_by_role("alert")).to_contain_text("早于开始日期")
    await page.get_by_label("开始日期").fill("2026-10-02")
    await page.get_by_label("裁判的称呼").fill("还没写完")
    await tap(page, "保存信息")
    await sees(page, "已保存")
    await expect(page.get_by_label("裁判的称呼")).to_have_value("还没写完")

    await visit(page, "规程")
    await page.locator("summary", has_text="用时").click()
    await page.get_by_label("用时").fill(HOSTILE)
    await tap(page, "保存")
    await expect(page.locator("summary", has_text="用时")).to_contain_text(HOSTILE)
    await tap(page, "对照原文核对各项", "link")
    await sees(page, "现在是：2026-10-02")
    await page.wait_for_load_state()
    await tap(page, "采用读到的")
    await sees(page, "已采用")
    assert (await runtime.db.find(Tournament)).start_date.day == 3


async def test_rules_are_entered_in_a_form_and_survive_being_saved_again(token, browser, system, runtime):
    tournament = await (await system.admin()).create_tournament()
    page = await log_in(browser, token, f"/admin/t/{tournament}/groups")
    await page.get_by_label("新组别的名称").fill("定段组")
    await tap(page, "添加")

    async def saved():
        async with page.expect_response(page.url):
            await tap(page, "保存规则")
        await expect(page.locator("[aria-busy]")).to_have_count(0)
        group = await runtime.db.find(Group)
        return GroupRules(**group.model_dump(include=set(GroupRules.model_fields)))

    await sees(page, "名次顺序")
    assert await saved() == GroupRules()
    await sees(page, "还没有填轮数、胜局得分、名次顺序、升段升级办法。")
    for label, value in {"轮数": "7", "胜局得分": "1", "得到": "定为1段", "前百分之几": "35"}.items():
        await page.get_by_label(label).first.fill(value)
    await page.get_by_label("先比").select_option(label="总得分")
    await page.get_by_label("再比").last.select_option(label="直胜")
    await page.get_by_label("另加女子名额").select_option(label="总是有")
    await tap(page, "再加一档")
    await page.get_by_label("至少胜几局").nth(1).fill("0")
    await tap(page, "保存规则")
    await expect(page.get_by_role("alert")).to_contain_text("得到：必须填写")

    await page.get_by_label("得到").nth(1).fill("定1级")
    tiers = [{"award": "定为1段", "percent": 35}, {"award": "定1级", "min_wins": 0}]
    promotion = {"tiers": tiers, "girl_place": {"only_if_none_promoted": False}}
    rules = GroupRules(
        rounds=7, scoring={"win": 1}, ranking=["total_score", "head_to_head"], promotion=promotion
    )
    assert await saved() == rules
    assert await saved() == rules
    await expect(page.get_by_text("还没有填")).to_have_count(0)
    await page.get_by_label("本组是否升段").select_option(label="不升段升级")
    assert (await saved()).promotion.tiers == ()


async def test_a_referee_sees_one_tournament_and_a_lost_tap_is_not_shown_as_saved(token, browser, system):
    admin = await system.admin()
    ours, theirs = await admin.create_tournament("春季赛"), await admin.create_tournament("秋季赛")
    await admin.upload(ours, (FIRST["name"], FIRST["buffer"]))
    page = await log_in(browser, token, f"/admin/t/{ours}/settings")
    await page.get_by_label("裁判的称呼").fill("王裁判")
    await tap(page, "邀请")
    await sees(page, "令牌只显示这一次")

    referee = await log_in(browser, await page.locator("[data-field=token]").inner_text())
    await expect(referee.locator(".tabs a")).to_have_text(["导入", "成绩", "棋手", "海报"])
    await visit(referee, "成绩")
    await referee.context.set_offline(True)
    await referee.get_by_role("button", name="林知远").click()
    await sees(referee, "没有保存")
    await expect(referee.locator("[aria-pressed=true]")).to_have_count(0)
    await referee.context.set_offline(False)
    for path in (f"/admin/t/{theirs}", f"/admin/t/{ours}/settings", "/admin/costs"):
        assert (await referee.goto(path)).status == 403

    await tap(page, "关闭")
    await tap(page, "取消")
    await sees(page, "已取消")
    await referee.goto(f"/admin/t/{ours}")
    await referee.get_by_label("令牌").fill("猜的")
    await tap(referee, "登录")
    await expect(referee.get_by_role("alert")).to_contain_text("令牌不对")
