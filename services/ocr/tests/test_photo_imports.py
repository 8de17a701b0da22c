import io
from pathlib import Path
from uuid import UUID

import pytest
from PIL import Image, ImageDraw, ImageFilter

from shoutan_common.messages.imports import ImportFile
from shoutan_common.messages.ocr import Cell, Reading
from shoutan_common.tables.tournaments import GameRow, Player
from shoutan_extract.photos.known import load_rosters
from shoutan_ocr.vision import read_transcript
from shoutan_testing.client import SAMPLES, eventually
from shoutan_testing.model import Say

SCREENSHOT = SAMPLES / "pairings/screenshot.png"
TRANSCRIPT = """定段组 第3轮对阵表
| 台号 | 编号 | 姓名 | 成绩 | 编号 | 姓名 |
|---|---|---|---|---|---|
| 1 | 17 | 肖皓宇 | | 23 | 高皓妍 |
| 2 | 22 | 罗阳 | | 16 | 彭瑞阳 |
"""
SECOND_ROUND = """定段组 第2轮对阵表
台号,编号,姓名,单位,积分,编号,姓名,单位,积分
1,17,肖皓宇,黑白间道场,2,22,罗阳,青松棋院,2
2,23,高皓妍,星位围棋,2,16,彭瑞阳,星位围棋,2
"""


def upload_of(picture):
    picture.save(file := io.BytesIO(), "PNG")
    return "photo.png", file.getvalue()


def part(top, bottom):
    return Image.open(SCREENSHOT).convert("RGB").crop((0, top, 1_225, bottom))


def smudged():
    """Two boards, with the last character of 肖皓宇 blurred."""
    picture, spot = part(0, 268), (442, 182, 472, 214)
    picture.paste(picture.crop(spot).filter(ImageFilter.GaussianBlur(3)), spot)
    return upload_of(picture)


@pytest.fixture
async def event(system, model, request):
    settings = {}
    if getattr(request, "param", None) == "with vision":
        settings = model.settings | {"llm_roles": {"vision": {"model": model.provider.model}}}
    await system.start("gateway", "extract", "ocr", **settings)
    admin = await system.admin()
    return admin, await admin.create_tournament()


with_vision = pytest.mark.parametrize("event", ["with vision"], indirect=True)


async def test_a_photo_becomes_the_round(event, runtime):
    admin, tournament = event
    state = await admin.upload(tournament, SAMPLES / "pairings/photo.jpg")
    assert (state["status"], state["summary"]) == ("done", "定段组第3轮，13台")
    game = await runtime.db.find(GameRow, GameRow.board == 3)
    assert (game.round, game.black, game.white, game.result) == (3, "12", "15", "white_win")


async def test_a_second_photo_with_no_header_adds_to_the_first(event, runtime):
    admin, tournament = event
    early = await admin.upload(tournament, upload_of(part(307, 448)), group="定段组", round=3)
    assert "先上传带表头的那一页" in early["error"]
    assert (await admin.upload(tournament, upload_of(part(0, 313))))["status"] == "done"
    await admin.ok("POST", f"/api/admin/imports/{early['id']}/retry")
    state = await admin.imported(early["id"])
    assert state["status"] == "done", state
    assert sorted(game.board for game in await runtime.db.find_all(GameRow)) == [1, 2, 3, 4, 5, 6]


async def test_a_borrowed_header_is_reviewed_if_earlier_photos_differ_in_theirs(event):
    admin, tournament = event
    mirrored = part(0, 313)
    black, white = (325, 90, 405, 126), (898, 90, 978, 126)
    mirrored.paste(part(0, 313).crop(white), black)
    mirrored.paste(part(0, 313).crop(black), white)
    await admin.upload(tournament, upload_of(part(0, 313)))
    await admin.upload(tournament, upload_of(mirrored), group="1段组")
    state = await admin.upload(tournament, upload_of(part(307, 448)), group="定段组", round=3)
    assert [cell["text"] for cell in state["review"]["cells"]] == ["白方", "黑方"]


async def test_a_doubtful_name_waits_for_review_with_its_place(event, runtime):
    admin, tournament = event
    state = await admin.upload(tournament, smudged())
    assert state["status"] == "needs_review"
    assert not await runtime.db.find_all(GameRow)
    (cell,) = state["review"]["cells"]
    assert cell["box"] == pytest.approx([378 / 1_225, 175 / 268, 482 / 1_225, 220 / 268], abs=0.02)

    await admin.ok(
        "POST", f"/api/admin/imports/{state['id']}/accept", json={"cells": [cell | {"text": "肖皓宇"}]}
    )
    assert (await admin.imported(state["id"]))["status"] == "done"
    assert (await runtime.db.find(Player, Player.number == "17")).name == "肖皓宇"


async def test_the_roster_mends_the_same_name(event, runtime):
    admin, tournament = event
    await admin.upload(tournament, ("2.csv", SECOND_ROUND.encode()))
    state = await admin.upload(tournament, smudged())
    assert state["status"] == "done", state
    assert any("已按名单改为“肖皓宇”" in warning for warning in state["warnings"])


async def test_a_roster_is_from_photos_until_a_spreadsheet_comes(event, runtime):
    admin, tournament = event
    for file, from_photos in ((upload_of(part(0, 268)), True), (("2.csv", SECOND_ROUND.encode()), False)):
        assert (await admin.upload(tournament, file))["status"] == "done"
        (roster,) = await load_rosters(runtime.db, UUID(tournament), 4)
        assert roster.from_photos == from_photos


async def test_a_picture_dropped_over_nats_loses_its_location(event, runtime):
    admin, tournament = event
    job = ImportFile(tournament_id=tournament, filename="a.heic")
    await runtime.bus.store_upload(job.id, Path(__file__).with_name("sideways.heic").read_bytes())
    await runtime.bus.publish(job)
    await eventually(lambda: runtime.db.find_all(GameRow), 60)
    assert (await admin.imported(job.id))["status"] == "done"
    assert b"at home" not in await runtime.bus.read_upload(job.id)


async def test_pictures_that_cannot_be_read(event):
    admin, tournament = event
    picture = Image.new("RGB", (800, 600), "white")
    ImageDraw.Draw(picture).text((50, 250), "Welcome", fill="black", font_size=90)
    assert "没有找到表格" in (await admin.upload(tournament, upload_of(picture)))["error"]
    assert (
        "没有配置视觉模型" in (await admin.upload(tournament, upload_of(picture), engine="vision"))["error"]
    )


@with_vision
async def test_the_model_is_asked_only_when_the_local_engine_is_unsure(event, model):
    admin, tournament = event
    assert (await admin.upload(tournament, upload_of(part(0, 268))))["status"] == "done"
    assert not model.requests

    model.script(TRANSCRIPT)
    state = await admin.upload(await admin.create_tournament(), upload_of(Image.new("RGB", (400, 300))))
    assert state["status"] == "needs_review"  # Nothing confirms it.
    assert "肖皓宇" in [cell["text"] for cell in state["review"]["cells"]]
    (request,) = model.requests
    assert not {"tools", "temperature"} & request.keys()
    assert request["messages"][0]["content"][0]["image_url"]["url"].startswith("data:image/jpeg;base64,")


@with_vision
async def test_a_cut_off_transcription_is_never_accepted(event, model):
    admin, tournament = event
    model.script(Say(TRANSCRIPT, finish="length"))
    state = await admin.upload(tournament, upload_of(part(0, 268)), engine="vision")
    assert (state["status"], state["error"]) == ("failed", "模型的输出太长，被截断了。")


def local_reading(*rows):
    return Reading(
        rows=[[Cell(text=t.strip("?"), confidence=0.4 if "?" in t else 1) for t in row] for row in rows]
    )


def test_a_transcription_settles_only_what_was_unsure():
    local = local_reading(["1", "17", "肖皓宇?", "", "28", "高皓研?"])
    cells = read_transcript(TRANSCRIPT, local).rows[2]
    assert [cell.text for cell in cells] == ["1", "17", "肖皓宇", "", "28", "高皓妍"]
    assert [cell.text for cell in cells if cell.doubtful] == ["高皓妍"]


@pytest.mark.parametrize(
    ("seen", "unconfirmed"),
    [
        (["1", "17", "肖皓宇", "16", "彭瑞阳"], ["23", "高皓妍"]),
        (["1", "23", "高皓妍", "17", "肖皓宇"], ["23", "高皓妍"]),
    ],
)
def test_players_whom_the_model_moved_are_marked_though_the_columns_differ(seen, unconfirmed):
    cells = read_transcript(TRANSCRIPT, local_reading(seen)).rows[2]
    assert [cell.text for cell in cells if cell.model_only] == unconfirmed


def test_an_illegible_local_reading_does_not_outvote_a_transcription():
    assert read_transcript(TRANSCRIPT, local_reading(*[["1?", "2?", "3?"]] * 9)).engine == "vision"


def test_a_transcription_that_leaves_out_rows_is_dropped():
    assert read_transcript(TRANSCRIPT, local_reading(*[["1", "2", "3"]] * 3)) is None
    assert read_transcript("I see no table.", None) is None
