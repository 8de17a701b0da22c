"""Code's reading beats the model's, so it must be right or absent."""

import pytest

from shoutan_extract.documents.drafting import read_draft
from shoutan_extract.documents.sources import Source

USUAL = {
    "organiser": "青禾市围棋协会",
    "time": "2027年3月13日至14日",
    "venue": "青禾小学",
    "groups": "设5级组、1段组、2段组。",
    "play": "采用积分编排制，共赛7轮。",
    "entry": "3月5日截止。每人200元。",
    "promotion": "1段组前20%升段。",
}
RULEBOOK = """春芽杯围棋赛竞赛规程
一、主办单位：{organiser}
二、比赛时间：{time}
三、比赛地点：{venue}
四、竞赛组别：{groups}
五、竞赛办法：{play}
六、报名办法：{entry}
七、升段办法：{promotion}
青禾市围棋协会
2027年2月10日"""


def read(text):
    return {each.place: each.value for each in read_draft(Source(text), None)}


def reworded(**words):
    return read(RULEBOOK.format(**USUAL | words))


@pytest.mark.parametrize(
    ("entry", "opens", "deadline", "until_full"),
    [
        ("即日起至3月5日，3月8日后不再受理更改。", "02-10", "03-05", None),
        ("2月20日开始报名。3月5日截止。", "02-20", "03-05", None),
        ("3月1日前报名享受优惠价。截止日期为3月8日。", None, "03-08", None),
        ("须持2026年12月31日前取得的证书。3月5日截止。", None, "03-05", None),
        ("团体3月1日截止，个人3月5日截止。", None, None, None),
        ("请于2月20日后登录小程序，额满为止。", "02-20", "02-20", True),
        ("自2月20日至额满为止。", "02-20", "02-20", True),
        ("3月5日截止，额满为止。", None, "03-05", None),
    ],
)
def test_registration(entry, opens, deadline, until_full):
    found = reworded(entry=entry)
    window = [found.get((None, f"registration_{field}")) for field in ("opens", "deadline", "until_full")]
    assert window == [opens and f"2027-{opens}", deadline and f"2027-{deadline}", until_full]


@pytest.mark.parametrize(
    ("place", "part", "words"),
    [
        ((None, "end_date"), "time", "3月13日开赛，为期两天"),
        ((None, "end_date"), "time", "3月13日起每周六"),
        ((None, "end_date"), "time", "3月13日，遇雨顺延至3月20日"),
        ((None, "venue"), "venue", "将在赛前一周通知"),
        (("2段组", "name"), "groups", "设1段组，不设2段组。"),
        (("1段组", "fee"), "entry", "补报每人加收50元。"),
        (("1段组", "fee"), "entry", "本市棋手每人100元。外地棋手200元。"),
        (("1段组", "fee"), "entry", "每人交押金100元。"),
        (("1段组", "rounds"), "play", "前3轮同单位回避。"),
        (("1段组", "promotion"), "promotion", "1段组前25%、2段组前20%升段，须胜4局。"),
        (("1段组", "promotion"), "promotion", "1段组前25%升段。前3名升3段。"),
        (("1段组", "promotion"), "promotion", "1段组前20%升段。\n八、其他：不足10人的组不予升段。"),
    ],
)
def test_a_figure_that_means_something_else_is_left_out(place, part, words):
    assert reworded().get(place)
    assert reworded(**{part: words}).get(place) is None


@pytest.mark.parametrize(
    ("then", "ranking"),
    [("小分", ["points", "opponent_points", "head_to_head"]), ("SOS", None)],
)
def test_a_ranking_is_whole_or_absent(then, ranking):
    found = reworded(play=f"积分高者名次列前。如积分相同，比较{then}。再同则看直胜。")
    assert found.get(("1段组", "ranking")) == ranking


@pytest.mark.parametrize("rest", [" 承办单位：弈星棋院", "；协办：弈星棋院", "\n承办单位\n弈星棋院"])
def test_a_value_ends_at_the_next_label(rest):
    assert reworded(organiser=f"\n青禾市体育局{rest}")[None, "organiser"] == "青禾市体育局"


def test_the_signature_is_no_part_of_the_last_rule():
    assert reworded()["1段组", "promotion_text"] == "1段组前20%升段"


@pytest.mark.parametrize("space", [" ", ""])
def test_one_line_is_read_like_many(space):
    found = read(RULEBOOK.format(**USUAL).replace("\n", space))
    assert (found[None, "venue"], found["1段组", "rounds"]) == ("青禾小学", 7)
