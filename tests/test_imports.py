"""What an organiser does with sheets, over HTTP and NATS."""

import asyncio
import json
from dataclasses import replace
from uuid import UUID, uuid4

import nats
import pytest

from shoutan_common.errors import InvalidInput
from shoutan_common.tables.jobs import JobRow
from shoutan_common.tables.tournaments import GameRow, Group, Player, Promotion, RoundRow, Tournament
from shoutan_testing.client import SAMPLES
from shoutan_testing.played import Played, sheet_file, sheet_rows

PLAYED = Played.at_random(seed=3, players=12, rounds=3)
FIRST, SECOND, THIRD = PLAYED.sheets()


class Desk:
    def __init__(self, admin, tournament, db):
        self.admin, self.tournament, self.db = admin, tournament, db
        self.path = f"/api/admin/tournaments/{tournament}"

    async def upload(self, sheet, group="A组", expect="done", **fields):
        state = await self.admin.upload(self.tournament, sheet_file(sheet, group), **fields)
        assert state["status"] == expect, state
        return state

    async def decide(self, state, decision, **body):
        await self.admin.ok("POST", f"/api/admin/imports/{state['id']}/{decision}", json=body)
        return await self.admin.imported(state["id"])

    async def games(self, number):
        rows = await self.db.find_all(GameRow, GameRow.round == number, order_by=GameRow.board)
        return [(row.black, row.white, row.result) for row in rows]

    async def stored(self):
        rows = [row for table in (Player, GameRow) for row in await self.db.find_all(table)]
        return sorted(json.dumps(row.model_dump(mode="json"), sort_keys=True) for row in rows)

    async def announced(self):
        rows = await self.db.find_all(
            JobRow, JobRow.subject == "events.round_published", order_by=JobRow.created_at
        )
        return [row.payload["round"] for row in rows]


@pytest.fixture
async def desk(system, runtime):
    await system.start("gateway", "extract")
    admin = await system.admin()
    return Desk(admin, await admin.create_tournament(), runtime.db)


def with_first_black(sheet, **changes):
    first, *rest = sheet.pairings
    return replace(sheet, pairings=[first._replace(black=first.black._replace(**changes)), *rest])


async def test_sheets_at_the_same_moment_and_in_two_spellings_make_one_group(desk):
    spellings = ["10—9级组", "10-9级组"]
    await asyncio.gather(
        *(desk.upload(sheet, group) for sheet in (THIRD, FIRST, SECOND) for group in spellings)
    )
    assert len(await desk.db.find_all(Group)) == 1
    assert [await desk.games(1), await desk.games(2)] == PLAYED.rounds[:2]
    assert sorted(await desk.announced()) == [1, 2, 3]


async def test_pages_add_up_and_a_whole_round_replaces_them(desk):
    await desk.upload(FIRST)
    page = await desk.upload(replace(SECOND, pairings=SECOND.pairings[:3]))
    assert "第2轮的对阵可能不全" in page["warnings"][0]
    assert await desk.db.find(RoundRow, RoundRow.number == 2, RoundRow.incomplete)
    assert not await desk.db.find(Player, Player.withdrawn)

    untitled = list(sheet_rows(replace(SECOND, pairings=SECOND.pairings[3:])))[1:]
    file = ("page.csv", "\n".join(",".join(map(str, row)) for row in untitled).encode())
    failed = await desk.admin.upload(desk.tournament, file)
    assert "看不出这张对阵表是第几轮" in failed["error"]
    rest = await desk.decide(failed, "retry", round=2)
    assert (rest["summary"], rest["warnings"], rest["error"]) == ("A组第2轮，3台", [], None)
    assert len(await desk.games(2)) == 6

    await desk.upload(replace(SECOND, pairings=SECOND.pairings[:5]), whole_round=True)
    assert len(await desk.games(2)) == 5
    assert len(await desk.db.find_all(Player, Player.withdrawn)) == 2
    assert await desk.announced() == [1, 2, 2, 2]


async def test_a_typo_holds_nothing_up_and_can_be_corrected_by_hand(desk):
    await desk.upload(FIRST)
    number = SECOND.pairings[0].black.number
    state = await desk.upload(with_first_black(SECOND, points=8, name="错别字"))
    assert len(state["warnings"]) == 2
    assert await desk.admin.ok("GET", f"{desk.path}/warnings") == {"A组": state["warnings"]}
    [withheld] = [game for game in await desk.games(1) if game[2] == "unknown"]
    assert number in withheld

    before = await desk.stored()
    result = {"group": "a组", "round": 1, "number": f"00{number}", "result": "draw"}
    corrections = [
        await desk.admin.ok("POST", f"{desk.path}/results", json=result),
        await desk.admin.ok(
            "POST", f"{desk.path}/renames", json={"group": "A组", "number": number, "name": "林 远"}
        ),
    ]
    await desk.upload(FIRST)
    assert (*withheld[:2], "draw") in await desk.games(1)
    assert (await desk.db.find(Player, Player.number == number)).name == "林远"
    for correction in corrections:
        await desk.decide(correction, "undo")
    assert await desk.stored() == before

    for status, changes in [(404, {"round": 9}), (404, {"number": "99"}), (422, {"result": "bye"})]:
        assert (await desk.admin.post(f"{desk.path}/results", json=result | changes)).status_code == status


async def test_a_number_twice_waits_and_is_accepted_with_its_cell_corrected(desk):
    await desk.upload(FIRST)
    before = await desk.stored()
    right, twice = (pairing.black.number for pairing in SECOND.pairings[:2])
    held = await desk.upload(with_first_black(SECOND, number=twice), expect="needs_review")
    assert f"编号{twice}出现了不止一次" in held["review"]["differences"][0]
    assert await desk.stored() == before

    accepted = await desk.decide(held, "accept", cells=[held["review"]["cells"][0] | {"text": right}])
    assert (accepted["status"], accepted["warnings"], accepted["review"]) == ("done", [], None)
    assert [game[:2] for game in await desk.games(2)] == [game[:2] for game in PLAYED.rounds[1]]
    assert (await desk.admin.post(f"/api/admin/imports/{held['id']}/accept")).status_code == 409


async def test_another_groups_sheet_waits_and_is_rejected(desk):
    await desk.upload(FIRST)
    await desk.admin.upload(desk.tournament, SAMPLES / "event/round1.xlsx")
    before = await desk.stored()
    held = await desk.admin.upload(desk.tournament, SAMPLES / "event/round2.xlsx", group="A组")
    assert held["status"] == "needs_review"
    assert {"1号原是棋童1，表中是陈涵。", "表中的选手大多已在定段组，请确认组别是不是A组。"} <= set(
        held["review"]["differences"]
    )
    assert (await desk.decide(held, "reject"))["status"] == "failed"
    assert await desk.stored() == before


async def test_known_players_under_a_new_groups_name_wait_and_may_be_a_side_event(desk):
    await desk.upload(FIRST)
    before = await desk.stored()
    held = await desk.upload(SECOND, expect="needs_review", group="快棋组")
    assert held["review"]["differences"] == ["表中的选手大多已在A组，请确认组别是不是快棋组。"]
    assert await desk.stored() == before
    assert (await desk.decide(held, "accept"))["status"] == "done"
    assert (await desk.upload(FIRST, group="快棋组"))["status"] == "done"


async def test_undo_restores_what_was_there_and_keeps_the_file(desk):
    first = await desk.upload(FIRST)
    before = await desk.stored()
    second = await desk.upload(SECOND)
    assert (await desk.decide(second, "undo"))["undone_at"]
    assert await desk.stored() == before
    assert (await desk.admin.post(f"/api/admin/imports/{second['id']}/undo")).status_code == 409

    download = await desk.admin.get(f"/api/admin/imports/{second['id']}/file")
    assert download.content == sheet_file(SECOND)[1]
    assert download.headers["content-disposition"] == "attachment; filename*=UTF-8''round2.csv"
    listed = await desk.admin.ok("GET", f"{desk.path}/imports")
    assert [(each["id"], each["kind"]) for each in listed] == [
        (second["id"], "pairings"),
        (first["id"], "pairings"),
    ]

    await desk.decide(first, "undo")
    assert await desk.db.find_all(Group) == []


async def test_an_import_that_fails_while_storing_changes_nothing(desk, monkeypatch):
    async def refuse(*_):
        raise InvalidInput("写不进去。")

    await desk.upload(FIRST)
    before = await desk.stored(), await desk.db.find_all(Tournament), await desk.announced()
    monkeypatch.setattr("shoutan_tournament.sources.group_changed", refuse)  # The last step of storing.
    await desk.upload(SECOND, expect="failed")
    await desk.upload(FIRST, "B组", expect="failed")
    assert (await desk.stored(), await desk.db.find_all(Tournament), await desk.announced()) == before
    assert len(await desk.db.find_all(Group)) == 1


async def test_any_nats_client_can_drop_a_file(desk, settings):
    async with await nats.connect(settings.server_url("nats")) as client:
        outcomes = await client.subscribe("events.import_ended")

        async def drop(tournament):
            import_id = str(uuid4())
            await (await client.jetstream().object_store("uploads")).put(import_id, sheet_file(FIRST)[1])
            message = {"id": import_id, "tournament_id": tournament, "filename": "round1.csv"}
            await client.jetstream().publish("jobs.import", json.dumps(message).encode())
            outcome = json.loads((await outcomes.next_msg(20)).data)
            assert outcome["import_id"] == import_id
            return outcome

        done = await drop(desk.tournament)
        assert (done["status"], done["summary"]) == ("done", "A组第1轮，6台")
        assert (await desk.admin.imported(done["import_id"]))["status"] == "done"
        assert (await drop(str(UUID(int=1))))["error"] == "找不到这个赛事。"


async def test_regulations_and_promotion_lists_are_recognised(desk):
    rulebook = await desk.admin.upload(desk.tournament, SAMPLES / "documents/rulebook_autumn.txt")
    assert (rulebook["status"], rulebook["kind"]) == ("done", "rulebook")
    assert (await desk.admin.post(f"/api/admin/imports/{rulebook['id']}/undo")).status_code == 409

    listed = await desk.admin.upload(
        desk.tournament, ("名单.csv", "姓名,原段位,晋升段位\n吴明,1段,2段".encode())
    )
    assert (listed["kind"], len(await desk.db.find_all(Promotion))) == ("promotions", 1)
    await desk.decide(listed, "undo")
    assert await desk.db.find_all(Promotion) == []


async def test_a_referee_works_on_one_tournament_only(desk, system):
    other = await desk.admin.create_tournament("别的比赛")
    theirs = await desk.admin.upload(other, sheet_file(FIRST))
    invitation = await desk.admin.ok("POST", f"{desk.path}/referees", json={"name": "裁判"})
    referee = await system.client(invitation["token"])
    assert (await referee.upload(desk.tournament, sheet_file(FIRST)))["status"] == "done"
    rename = {"group": "A组", "number": "1", "name": "林远"}
    await referee.ok("POST", f"{desk.path}/renames", json=rename)
    for response in [
        await referee.post(
            "/api/admin/imports", files={"file": sheet_file(FIRST)}, data={"tournament_id": other}
        ),
        await referee.get(f"/api/admin/imports/{theirs['id']}/file"),
        await referee.post(f"/api/admin/imports/{theirs['id']}/undo"),
        await referee.post(f"/api/admin/tournaments/{other}/renames", json=rename),
    ]:
        assert response.status_code == 403
