import json
from dataclasses import dataclass, field

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from shoutan_common.errors import SetupError
from shoutan_common.wechat.template import Facts, Template
from shoutan_testing.client import eventually
from shoutan_testing.followers import KEYS, TEMPLATE, log_in, round_sheet, tap

FIRST, SECOND, THIRD = [(1, 2), (3, 4), (5, 6)], [(1, 3), (2, 5), (4, 6)], [(6, 1), (2, 3), (4, 5)]
UNFINISHED = text("SELECT count(*) FROM jobs WHERE subject = 'events.round_published' AND status != 'done'")


@dataclass
class Venue:
    admin: object
    wechat: object
    db: object
    tournament: str
    users: dict = field(default_factory=dict)

    async def tap(self, openid, number, times=1):
        if openid not in self.users:
            self.users[openid] = await log_in(self.admin, self.wechat, openid)
        for _ in range(times):
            state = await tap(self.admin, self.wechat, openid, self.users[openid], self.tournament, number)
        return state

    async def grants(self, openid):
        return (await self.admin.ok("GET", "/api/follows", headers=self.users[openid]))["grants"]

    async def post(self, number, games, **options):
        """Import a round, and give the messages that it caused."""
        before = len(self.wechat.sent)
        imported = await self.admin.upload(self.tournament, round_sheet(number, *games, **options))
        if imported["status"] == "needs_review":
            await self.admin.ok("POST", f"/api/admin/imports/{imported['id']}/accept")
        assert (await self.admin.imported(imported["id"]))["status"] == "done"
        await eventually(self.is_quiet)
        sent = self.wechat.sent[before:]
        return sorted((each["touser"], *(key["value"] for key in each["data"].values())) for each in sent)

    async def is_quiet(self):
        return not await self.db.value(UNFINISHED)


@pytest.fixture
def template(wechat, monkeypatch):
    monkeypatch.setenv("SHOUTAN_WECHAT_TEMPLATE_ID", TEMPLATE)
    wechat.templates[TEMPLATE] = KEYS


@pytest.fixture
async def venue(wechat, template, system, runtime):
    await system.start("gateway", "extract", "notify")
    admin = await system.admin()
    venue = Venue(admin, wechat, runtime.db, await admin.create_tournament())
    await venue.post(1, FIRST)
    return venue


async def test_each_change_is_sent_once_and_only_to_those_it_concerns(venue):
    await venue.tap("mum", 1, times=4)
    await venue.tap("dad", 4, times=4)

    assert await venue.post(2, SECOND) == [
        ("dad", "棋手4", "第2轮 第3台 执黑", "棋手6"),
        ("mum", "棋手1", "第2轮 第1台 执黑", "棋手3"),
    ]
    assert venue.wechat.sent[0]["page"].startswith(
        f"pages/player/player?tournament={venue.tournament}&group=1%"
    )
    assert await venue.post(2, [(1, 3, "黑胜"), *SECOND[1:]]) == []
    assert await venue.post(2, [(1, 3), (2, 6), (5, 4)]) == [("dad", "棋手4", "第2轮 第3台 执白", "棋手5")]
    assert (await venue.grants("mum"), await venue.grants("dad")) == (3, 2)


async def test_a_bye_and_a_game_taken_away_are_news(venue):
    await venue.tap("mum", 4, times=2)
    await venue.tap("dad", 6, times=2)
    await venue.post(2, SECOND)

    assert await venue.post(2, [(1, 3), (2, 5), (4, None)]) == [
        ("dad", "棋手6", "第2轮 更正：未安排对局", "无"),
        ("mum", "棋手4", "第2轮 轮空", "无"),
    ]


async def test_a_message_needs_a_tap_and_a_late_tap_brings_no_stale_news(venue):
    await venue.tap("mum", 1)
    assert len(await venue.post(2, SECOND)) == 1
    assert await venue.post(3, THIRD) == []

    await venue.tap("mum", 1)
    assert await venue.post(3, [(6, 1), (3, 2), (4, 5)]) == []
    assert await venue.grants("mum") == 1


async def test_one_user_gets_several_players_in_turn(venue, caplog):
    for number in (1, 2, 3):
        await venue.tap("coach", number)

    assert [message[1] for message in await venue.post(2, SECOND)] == ["棋手1", "棋手2", "棋手3"]
    assert "job retried" not in caplog.text


async def test_nothing_is_sent_for_an_old_or_played_round_or_an_unpublished_tournament(venue):
    await venue.post(3, THIRD)
    await venue.tap("mum", 1, times=3)

    assert await venue.post(2, SECOND) == []
    assert await venue.post(4, [(1, 4, "黑胜"), (2, 6, "黑胜"), (3, 5, "白胜")]) == []
    await venue.admin.ok("POST", f"/api/admin/tournaments/{venue.tournament}/unpublish")
    assert await venue.post(5, [(1, 5), (2, 4), (3, 6)]) == []
    listed = await venue.admin.ok("GET", "/api/follows", headers=venue.users["mum"])
    assert (listed["grants"], listed["follows"]) == (3, [])


@pytest.mark.parametrize("failure", [-1, 43108, "hang_up"])
async def test_a_passing_failure_is_tried_again_for_those_it_hit(venue, failure):
    for openid in ("a", "b", "c"):
        await venue.tap(openid, 1, times=3)
    await venue.post(2, SECOND)
    venue.wechat.failures.append(failure)

    assert [message[0] for message in await venue.post(3, THIRD)] == ["a", "b", "c"]
    assert [await venue.grants(openid) for openid in "abc"] == [1, 1, 1]


async def test_a_refusal_is_final_and_spares_the_others(venue):
    await venue.tap("left", 1, times=3)
    await venue.tap("censored", 2)
    await venue.tap("fine", 4)
    venue.wechat.grants["left", TEMPLATE] = 0
    venue.wechat.verdicts["棋手5"] = "risky"

    assert [message[0] for message in await venue.post(2, SECOND)] == ["fine"]
    assert (await venue.grants("left"), await venue.grants("censored")) == (0, 1)


async def test_following_twice_unfollowing_and_other_peoples_follows(venue, system):
    state = await venue.tap("mum", 1, times=2)
    assert (state["template_id"], state["grants"]) == (TEMPLATE, 2)
    (followed,) = state["follows"]
    assert (followed["group"], followed["name"]) == ("1段组", "棋手1")

    guest, body = await system.guest(), {"tournament_id": venue.tournament, "number": "1", "accepted": True}
    own = await guest.ok("POST", "/api/follows", json=body)
    assert (own["template_id"], own["grants"], len(own["follows"])) == (None, 0, 1)
    assert await guest.ok("POST", "/api/follows", json=body | {"number": f"00{body['number']}"}) == own
    assert (await guest.post("/api/follows", json=body | {"number": "99"})).status_code == 404
    assert (await guest.delete(f"/api/follows/{followed['id']}")).status_code == 404

    await venue.admin.ok("DELETE", f"/api/follows/{followed['id']}", headers=venue.users["mum"])
    assert await venue.post(2, SECOND) == []


async def test_without_wechat_a_round_is_simply_done(system, runtime):
    await system.start("gateway", "extract", "notify")
    admin = await system.admin()
    await admin.upload(await admin.create_tournament(), round_sheet(1, *FIRST))

    statuses = text("SELECT array_agg(status) = '{done}' FROM jobs WHERE subject = 'events.round_published'")
    assert await eventually(lambda: runtime.db.value(statuses))


@given(st.text())
def test_any_name_fits_wechats_rules(name):
    template = Template(wechat_template_data={"thing1": "{player}", "name2": "{opponent}"})
    data = template.message(Facts("赛", "组", name, 1, 1, "第1台", name, ""), "")["data"]

    for key, length in (("thing1", 20), ("name2", 10)):
        assert 1 <= len(data[key]["value"]) <= length
        assert data[key]["value"].isprintable()


@pytest.mark.parametrize("data", [{"title": "{player}"}, {"thing1": "{name}"}, {"thing1": "{player"}])
def test_a_bad_template_is_named_at_the_start(monkeypatch, data):
    monkeypatch.setenv("SHOUTAN_WECHAT_TEMPLATE_DATA", json.dumps(data))
    with pytest.raises(SetupError, match="SHOUTAN_WECHAT_TEMPLATE_DATA"):
        Template.load()
