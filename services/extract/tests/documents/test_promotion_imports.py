"""Promotion lists, and the line for promotion, through the gateway and the real queue."""

import json
from uuid import UUID

import pytest
from sqlmodel import col

from shoutan_common.tables.tournaments import Promotion
from shoutan_testing.client import SAMPLES, eventually
from shoutan_testing.documents import (
    AUTUMN,
    PROMOTIONS,
    as_picture,
)
from shoutan_testing.model import submit
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.sentences import promotion_line

LISTED = json.loads((SAMPLES / "documents/promotions.expected.json").read_text())["promotions"]


async def from_rulebook(admin):
    started = await admin.ok("POST", "/api/admin/tournament-imports", json={"text": AUTUMN})
    return (await admin.imported(started["id"]))["tournament_id"]


def promotions_submission(leave_out=None):
    players = [each for each in LISTED if each["name"] != leave_out]
    headings = {"1段": "定段组晋升为业余1段（14人）", "2段": "1段升2段（3人）", "4段": "由三段晋升四段"}
    sections = [
        {
            "quote": quote,
            "to_grade": grade,
            "players": [each for each in players if each["to_grade"] == grade],
        }
        for grade, quote in headings.items()
    ]
    return submit({"sections": sections})


async def test_a_promotion_list_is_stored_and_linked(system, model, runtime):
    await system.start("gateway", "extract", **model.settings)
    admin = await system.admin()
    tournament = await admin.create_tournament()
    await admin.upload(tournament, SAMPLES / "event/round1.xlsx")
    model.script(promotions_submission(leave_out="余萱"), promotions_submission(), promotions_submission())

    short = await admin.upload(tournament, ("名单.txt", PROMOTIONS.encode()))
    assert short["status"] == "needs_review"
    assert "写的是 14 人，读到的是 13 人" in short["review"]["differences"][0]
    assert not await runtime.db.find_all(Promotion)

    for _ in range(2):
        assert (await admin.upload(tournament, ("名单.txt", PROMOTIONS.encode())))["status"] == "done"
    rows = await runtime.db.find_all(Promotion, order_by=col(Promotion.position))
    keys = {"name", "from_grade", "to_grade", "note"}
    assert [row.model_dump(include=keys) for row in rows] == LISTED
    assert [bool(row.number) for row in rows] == [True] * 14 + [False] * 4


async def test_namesakes_are_not_linked(admin_with_no_model, runtime):
    admin, sheet = admin_with_no_model, "台号,编号,姓名,成绩,编号,姓名\n1,1,吴明,,2,吴明\n2,3,余萱,,4,曾奕"
    tournament = await admin.create_tournament()
    await admin.upload(tournament, ("对阵.csv", sheet.encode()), group="定段组", round=1)
    imported = await admin.upload(tournament, ("名单.csv", "姓名,晋升段位\n吴明,1段\n余萱,1段".encode()))
    assert {row.name: row.number for row in await runtime.db.find_all(Promotion)} == {
        "吴明": None,
        "余萱": "3",
    }
    assert "同名" in imported["warnings"][0]


@pytest.fixture
async def played(admin_with_no_model):
    admin = admin_with_no_model
    tournament = await from_rulebook(admin)
    for sheet in [*(f"round{number}" for number in range(1, 8)), "crosstable"]:
        assert (await admin.upload(tournament, SAMPLES / f"event/{sheet}.xlsx"))["status"] == "done"
    await admin.ok("POST", f"/api/admin/tournaments/{tournament}/publish")
    return tournament


async def test_the_rulebook_and_the_sheets_give_the_line_for_promotion(played, runtime):
    group = (await load_tournament(runtime.db, UUID(played))).group("定段组")
    rule, rows = group.rules.promotion, group.standings().rows
    assert (len(rows), rule.places(rule.tiers[0], len(rows))) == (41, (14, 14))
    assert round(float(rows[13].total_score), 2) == 10.33


async def test_a_parent_is_told_the_line_for_promotion(played, admin_with_no_model, system):
    admin, tournament = admin_with_no_model, played
    await system.start("chat")
    guest = await system.guest()
    conversation = await guest.open_conversation(tournament)

    async def answer():
        return "10.33" in (text := (await guest.ask(conversation, "定段组升段要几分")).text) and text

    text = await eventually(answer, 10)
    assert all(fact in text for fact in ("41", "14", "总得分"))

    await admin.upload(tournament, ("名单.csv", "姓名,晋升段位\n吴阳宇,1段".encode()))
    assert "名单" in (await guest.ask(conversation, "冯萱皓能升段吗")).text


async def test_a_photo_of_a_promotion_list_is_read(admin_with_no_model, system, runtime):
    await system.start("ocr")
    tournament = await admin_with_no_model.create_tournament()
    photo = as_picture("升段名单\n一、1段升2段（2人）：欧阳星河、林小满\n云川市围棋协会")
    await admin_with_no_model.upload(tournament, ("名单.png", photo), kind="promotions")
    rows = await runtime.db.find_all(Promotion)
    assert {(row.name, row.to_grade) for row in rows} == {("欧阳星河", "2段"), ("林小满", "2段")}


async def test_the_official_list_ends_estimates(admin_with_no_model, runtime):
    admin = admin_with_no_model
    tournament = await from_rulebook(admin)
    await admin.upload(tournament, SAMPLES / "event/round7.xlsx")
    await admin.upload(tournament, ("名单.csv", "姓名,晋升段位\n吴阳宇,1段".encode()))

    async def worked_out():
        group = (await load_tournament(runtime.db, UUID(tournament), drafts_too=True)).group("定段组")
        return group.outlook and group

    line = promotion_line(await eventually(worked_out, 20))
    assert line == "定段组的官方晋升名单已公布，共1人，以名单为准。"


async def test_a_list_that_comes_before_the_sheets_is_linked(admin_with_no_model, runtime):
    admin, sheet = admin_with_no_model, "台号,编号,姓名,成绩,编号,姓名\n1,1,吴明,,2,林溪\n2,3,余萱,,4,曾奕"
    listed = "组别,姓名,原段位,晋升段位\n,曾奕,1段,2段\n,林溪,2段,3段\n1段组,余萱,1段,2段\n3段组,吴明,,4段"
    tournament = await admin.create_tournament()
    await admin.upload(tournament, ("名单.csv", listed.encode()))
    await admin.upload(tournament, ("对阵.csv", sheet.encode()), group="1段组", round=1)
    view = await load_tournament(runtime.db, UUID(tournament), drafts_too=True)
    assert {player.name for player in view.players if player.promotion} == {"曾奕", "余萱"}
