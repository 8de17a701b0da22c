import asyncio
import io

import openpyxl
import pytest

from shoutan_common.errors import NotFound
from shoutan_common.tables.tournaments import Tournament
from shoutan_testing.client import SAMPLES
from shoutan_tournament.queries import load_tournament


@pytest.fixture
async def admin(system):
    await system.start("gateway", "extract")
    return await system.admin()


async def test_a_stranger_reads_rounds_and_players_and_revalidates(system, admin):
    tournament, stranger = await admin.create_tournament(), await system.client()
    base = f"/api/tournaments/{tournament}"
    await admin.upload(tournament, SAMPLES / "event/round3.xlsx")
    assert (await stranger.ok("GET", base))["groups"][0]["posted_rounds"] == [3]
    assert (await stranger.ok("GET", f"{base}/rounds/3"))["games"][4]["black"]["name"] == "吴阳宇"
    for query in ("吴阳", "wyy", "33", "吳 陽宇"):
        assert "33" in [
            each["number"] for each in await stranger.ok("GET", f"{base}/players", params={"q": query})
        ]
    assert (
        "第5台，执黑，对手是陈航晨"
        in (await stranger.ok("GET", f"{base}/players/033"))["sentences"]["pairing"]
    )
    assert "定段组" in (await stranger.get(f"{base}/standings?group=无")).json()["detail"]

    etag = {"If-None-Match": (await stranger.get(f"{base}/standings")).headers["etag"]}
    assert (await stranger.get(f"{base}/standings", headers=etag)).status_code == 304
    await admin.upload(tournament, SAMPLES / "event/round4.xlsx")
    assert (await stranger.ok("GET", f"{base}/standings", headers=etag))["after_round"] == 3

    await admin.ok("POST", f"/api/admin/tournaments/{tournament}/unpublish")
    assert (await stranger.get(f"{base}/standings")).status_code == 404
    assert await stranger.ok("GET", "/api/tournaments") == []


async def test_a_groups_order_can_be_set_and_other_rules_stay(admin):
    tournament = await admin.create_tournament()
    for sheet in sorted(SAMPLES.glob("event/round*.xlsx")):
        await admin.upload(tournament, sheet)
    for change in ({"ranking": ["total_score"]}, {"rounds": 7}):
        await admin.ok("PUT", f"/api/admin/tournaments/{tournament}/groups", json={"name": "定段"} | change)
    standings = await admin.ok("GET", f"/api/tournaments/{tournament}/standings?group=定段组")
    totals = [row["total_score"] for row in standings["rows"]]
    assert (standings["ranking"], totals) == (["total_score"], sorted(totals, reverse=True))


async def test_an_export_keeps_text_as_text_and_imports_again(admin):
    tournament, copy = await admin.create_tournament("=赛/事"), await admin.create_tournament()
    sheet = "台号,编号,姓名,成绩,编号,姓名\n1,1,=1+1,2:0,2,吴明".encode()
    await admin.upload(tournament, ("sheet.csv", sheet), group="A/B组", round=1)
    exported = (await admin.get(f"/api/tournaments/{tournament}/export.xlsx")).content
    cell = openpyxl.load_workbook(io.BytesIO(exported)).active["C4"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")

    assert (await admin.upload(copy, ("export.xlsx", exported)))["status"] == "done"
    rows = (await admin.ok("GET", f"/api/tournaments/{copy}/standings"))["rows"]
    assert [(row["name"], row["points"]) for row in rows] == [("=1+1", 2), ("吴明", 0)]


async def test_deleting_a_tournament_takes_its_files(admin, runtime):
    tournament = await admin.create_tournament("100%_赛")
    await admin.create_tournament("100分赛")
    assert len(await admin.ok("GET", "/api/tournaments", params={"q": "0%"})) == 1
    upload = await admin.upload(tournament, SAMPLES / "event/round1.xlsx")
    await admin.ok("DELETE", f"/api/admin/tournaments/{tournament}")
    assert (await admin.get(f"/api/tournaments/{tournament}")).status_code == 404
    with pytest.raises(NotFound):
        await runtime.bus.read_upload(upload["id"])


async def test_readers_who_ask_together_each_get_their_own_answer(runtime):
    draft = Tournament(name="秋季赛")
    await runtime.db.add(draft)
    leaver, staff, stranger = (
        asyncio.create_task(load_tournament(runtime.db, draft.id, drafts_too=drafts_too))
        for drafts_too in (True, True, False)
    )
    await asyncio.sleep(0)
    leaver.cancel()
    assert (await staff).info.name == "秋季赛"
    with pytest.raises(NotFound):
        await stranger
