"""The parents' pages and their stream of changes, over plain HTTP."""

import json
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx2
import pytest
from selectolax.lexbor import LexborHTMLParser

from shoutan import demo
from shoutan.services import load_service
from shoutan_gateway.live import changes
from shoutan_gateway.parents.wording import paragraphs
from shoutan_testing.assistant import import_sheets
from shoutan_testing.client import eventually
from shoutan_testing.played import Played, sheet_file
from shoutan_testing.system import running

PAGES = ("", "/pairings", "/crosstable", "/promotions", "/rulebook", "/search?q=x", "/chat")
SHEETS = Played.at_random(3, players=11, rounds=3).sheets()


@pytest.fixture
async def admin(system):
    await system.start("gateway", "extract")
    return await system.admin()


async def read(client, path, status=200):
    response = await client.get(path, headers={"Accept": "text/html"})
    assert response.status_code == status, response.text
    return LexborHTMLParser(response.text)


def texts(page, selector):
    return [node.text().strip() for node in page.css(selector)]


@asynccontextmanager
async def listening(client, path):
    async with client.stream("GET", path) as response:
        yield aiter(httpx2.EventSource(response))


async def test_the_standings_page_agrees_with_the_api_and_links_to_every_child(admin):
    tournament = await import_sheets(admin, map(sheet_file, SHEETS))
    rows = (await admin.ok("GET", f"/api/tournaments/{tournament}/standings?group=A组"))["rows"]
    page = await read(admin, f"/t/{tournament}?group=a组")
    assert texts(page, "tbody .place") == [str(row["rank"]) for row in rows]
    assert texts(page, "tbody b") == [f"{row['points']:g}" for row in rows]
    children = [await read(admin, link.attributes["href"]) for link in page.css("tbody a")]
    assert [texts(child, "h1")[0] for child in children] == [row["name"] for row in rows]
    assert sum("轮空" in texts(child, ".seat dd") for child in children) == 1
    assert "第1轮后名次" in texts(await read(admin, f"/t/{tournament}?round=1"), "h2")[0]


async def test_a_child_who_is_not_in_the_new_round_is_not_sent_to_the_old_board(admin):
    played = Played(
        [[("1", "2", "black_win"), ("3", "4", "black_win")], [("1", "3", "black_win"), ("2", None, "bye")]]
    )
    tournament = await import_sheets(admin, map(sheet_file, played.sheets()))
    page = await read(admin, f"/t/{tournament}/players/4")
    assert texts(page, ".seat h2") == ["第2轮没有找到对阵"]
    assert not page.css(".seat .board")


async def test_the_outlook_is_charted_until_the_official_list_comes(admin):
    tournament = await admin.create_tournament()
    promotion = {"tiers": [{"award": "定为1段", "top": 4}]}
    rules = {"name": "定段组", "rounds": 5, "scoring": {}, "ranking": ["points"], "promotion": promotion}
    await admin.ok("PUT", f"/api/admin/tournaments/{tournament}/groups", json=rules)
    for number in (1, 2):
        await admin.upload(tournament, demo.SHEETS / f"dingduan-round{number}.csv")

    async def chart():
        return texts(await read(admin, f"/t/{tournament}/players/33"), ".chances span")

    assert await eventually(chart) == [f"再胜{wins}局" for wins in (4, 3, 2, 1, 0)]

    listed = "姓名,组别,原段级位,新段级位\n林知远,定段组,1级,1段\n".encode()
    assert (await admin.upload(tournament, ("名单.csv", listed), kind="promotions"))["status"] == "done"
    assert await chart() == []
    [link] = (await read(admin, f"/t/{tournament}/promotions")).css("tbody a")
    assert "在官方名单上" in texts(await read(admin, link.attributes["href"]), "h2 .badge")


async def test_an_empty_tournament_says_so_on_every_page(admin):
    assert "还没有赛事" in texts(await read(admin, "/"), ".empty strong")
    tournament = await admin.create_tournament()
    for path in PAGES:
        assert (await read(admin, f"/t/{tournament}{path}")).css(".empty"), path


async def test_drafts_and_wrong_addresses_give_error_pages(admin):
    draft = await admin.create_tournament("草稿", publish=False)
    for path in PAGES:
        await read(admin, f"/t/{draft}{path}", 404)
    assert "草稿" not in (await read(admin, "/")).text()
    assert (await admin.get(f"/api/tournaments/{draft}/changes")).status_code == 404

    tournament = await import_sheets(admin, [sheet_file(SHEETS[0])])
    assert "A组" in (await read(admin, f"/t/{tournament}?group=Z组", 404)).text()
    await read(admin, f"/t/{tournament}/players/99", 404)
    await read(admin, f"/t/{uuid4()}", 404)
    for path in ("/t/oops", "/?q=%00", f"/t/{tournament}?round=0"):
        assert texts(await read(admin, path, 422), ".empty p")[0].startswith("链接可能没有复制完整")


async def test_the_chat_is_hidden_while_the_switch_is_off(admin):
    tournament = await admin.create_tournament()
    for enabled in (True, False, True):
        await admin.ok("PUT", "/api/admin/ai-switch", json={"enabled": enabled})
        assert bool((await read(admin, f"/t/{tournament}")).css(".ask")) == enabled
        assert bool((await read(admin, f"/t/{tournament}/chat")).css(".composer")) == enabled


async def test_a_published_round_reaches_listeners_by_the_bus_alone(system, monkeypatch):
    monkeypatch.setattr(changes, "CHECK_SECONDS", 3_600)
    await system.start("extract")
    async with running(load_service("gateway"), system.settings) as gateway:
        admin = await system.admin()
        tournament = await admin.create_tournament()
        path = f"/api/tournaments/{tournament}/changes"
        async with listening(admin, path) as one, listening(admin, path) as other:
            before = [json.loads((await anext(each)).data)["version"] for each in (one, other)]
            await admin.upload(tournament, sheet_file(SHEETS[0]))
            after = [json.loads((await anext(each)).data)["version"] for each in (one, other)]
        assert before[0] == before[1] != after[0] == after[1]
        await eventually(lambda: not changes.changes_of(gateway).channels)


async def test_a_groups_version_ignores_other_groups_and_a_withdrawal_ends_the_stream(admin):
    tournament = await import_sheets(admin, [sheet_file(SHEETS[0])])
    live = (await read(admin, f"/t/{tournament}")).css_first("#live").attributes
    async with listening(admin, live["data-changes"]) as events:
        await anext(events)
        held = await admin.upload(tournament, sheet_file(SHEETS[0], "B组"))
        await admin.ok("POST", f"/api/admin/imports/{held['id']}/accept")
        assert json.loads((await anext(events)).data)["version"] == live["data-version"]
        await admin.ok("POST", f"/api/admin/tournaments/{tournament}/unpublish")
        assert [event.event async for event in events][-1] == "gone"


def test_a_rulebook_on_one_line_is_set_in_paragraphs():
    assert paragraphs("一、时间：周六。二、竞赛办法 （一）共七轮；（二）取第一、二名。") == [
        ("一、时间：", "周六。"),
        ("二、竞赛办法", ""),
        ("", "（一）共七轮；"),
        ("", "（二）取第一、二名。"),
    ]
