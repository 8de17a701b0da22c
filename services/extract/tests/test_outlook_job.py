"""The outlook through the real queue, and the sentences that parents read."""

import asyncio
import threading
from uuid import UUID

import pytest

from shoutan_extract import outlook
from shoutan_testing.client import SAMPLES, eventually
from shoutan_testing.played import Played, sheet_file
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.rules.outlook import work_out
from shoutan_tournament.sentences import promotion_line, prospect

RULES = {"rounds": 3, "scoring": {}, "ranking": ["points"]}


@pytest.fixture
async def admin(system):
    await system.start("gateway", "extract")
    return await system.admin()


@pytest.fixture
async def tournament(admin):
    return await admin.create_tournament()


@pytest.fixture
def read(runtime, tournament):
    async def group(name="A组"):
        return (await load_tournament(runtime.db, UUID(tournament))).group(name)

    return group


@pytest.fixture
def worked_out(read):
    async def ready(name):
        return (group := await read(name)).outlook and group

    return lambda name="A组": eventually(lambda: ready(name))


async def set_rules(admin, tournament, **rules):
    await admin.ok("PUT", f"/api/admin/tournaments/{tournament}/groups", json={"name": "A组", **rules})


def top(places):
    return {"tiers": [{"award": "升1段", "top": places}]}


async def test_the_sample_event_from_estimate_to_official_list(admin, tournament, worked_out):
    await admin.upload(tournament, SAMPLES / "documents/rulebook_autumn.txt")
    for sheet in sorted(SAMPLES.glob("event/round*.xlsx")):
        await admin.upload(tournament, sheet)
    group = await worked_out("定段组")
    assert all(fact in promotion_line(group) for fact in ("41人中有14个名额", "模拟估计", "总得分"))
    assert {each.prospect.status for each in group.players.values()} >= {"open", "impossible"}
    assert "再胜1局95%以上" in prospect(group.players["15"])

    await admin.upload(tournament, SAMPLES / "event/crosstable.xlsx")
    group = await worked_out("定段组")
    line = promotion_line(group)
    assert all(fact in line for fact in ("41人中有14个名额", "第14名的总得分10.33", "有7人同样积8分"))
    assert "估计" not in line
    ranked = [group.players[row.number] for row in group.standings().rows]
    outside = ["open" if each.row.points >= 8 else "impossible" for each in ranked[14:]]  # Any may be a girl.
    assert [each.prospect.status for each in ranked] == ["certain"] * 14 + outside
    assert "如果是女棋手" in prospect(ranked[14])

    await admin.upload(tournament, ("名单.csv", f"姓名,晋升段位\n{ranked[30].name},1段".encode()))
    group = await worked_out("定段组")
    assert prospect(group.players[ranked[30].number]) == f"{ranked[30].name}在官方晋升名单上（升为1段）。"
    assert "不在定段组已公布的官方晋升名单上" in prospect(group.players[ranked[0].number])


async def test_a_list_that_came_before_the_sheets_is_matched_by_name(admin, tournament, read):
    await admin.upload(tournament, ("名单.csv", "姓名,晋升段位\n张三,1段\n李四,1段".encode()))
    sheet = "A组 第1轮对阵表\n台号,黑方编号,黑方姓名,白方编号,白方姓名\n1,1,张三,2,李四\n2,3,李四,4,王五"
    await admin.upload(tournament, ("round1.csv", sheet.encode()))
    told = [prospect(player) for player in (await read()).players.values()]
    assert told[0].startswith("张三在官方晋升名单上")
    assert ["官方晋升名单上有" in each for each in told] == [False, True, True, False]
    assert ["请向主办方确认" in each for each in told] == [False, True, True, False]


async def test_what_cannot_be_computed_is_quoted_or_explained(admin, tournament, read):
    await admin.upload(tournament, sheet_file(Played.at_random(0).sheet(1)))
    await set_rules(admin, tournament, promotion_text="由裁判长酌定")
    assert "“由裁判长酌定”" in prospect((await read()).players["1"])
    await set_rules(admin, tournament, promotion=top(2), scoring={})
    assert "还没有设置轮数、排名办法" in promotion_line(await read())


async def test_pairings_do_not_wait_and_a_stale_outlook_is_not_stored(
    admin, tournament, read, worked_out, monkeypatch
):
    started, released = threading.Event(), threading.Event()

    def slowly(event):
        started.set()
        released.wait(20)
        return work_out(event)

    monkeypatch.setattr(outlook, "work_out", slowly)
    played = Played.at_random(0)
    await admin.upload(tournament, sheet_file(played.sheet(1)))
    await set_rules(admin, tournament, promotion=top(2), **RULES)
    assert await asyncio.to_thread(started.wait, 20)

    assert (await admin.upload(tournament, sheet_file(played.sheet(2))))["status"] == "done"
    await set_rules(admin, tournament, promotion=top(5))
    assert "正在计算" in promotion_line(await read())
    released.set()
    assert "12人中有5个名额" in promotion_line(await worked_out())
