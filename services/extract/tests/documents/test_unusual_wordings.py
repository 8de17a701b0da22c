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
        ("2.20-3.5报名。", "02-20", "03-05", None),
        ("即日起至3.5止。", "02-10", "03-05", None),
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


def test_days_may_be_written_with_dots():
    found = reworded(time="3.13-3.14")
    assert (found[None, "start_date"], found[None, "end_date"]) == ("2027-03-13", "2027-03-14")


@pytest.mark.parametrize(
    ("groups", "names"),
    [
        ("1段、2段、3段组", "1段组 2段组 3段组"),
        ("1 段，2 段，3 段组", "1段组 2段组 3段组"),
        ("分为业余1段、业余2段组", "业余1段组 业余2段组"),
        ("设1、2、3段组。", "1段组 2段组 3段组"),
        ("设一段和二段组、10—9级、无级组。", "一段组 二段组 10—9级组 无级组"),
        ("分A、B、C三个组。", "A组 B组 C组"),
        ("设5级、定段、1段等组别。", "5级组 定段组 1段组"),
        ("\n1、1段组\n2、3段组", "1段组 3段组"),
    ],
)
def test_groups_may_share_their_last_word(groups, names):
    assert [
        value for (group, field), value in reworded(groups=groups).items() if group and field == "name"
    ] == names.split()


def test_groups_that_share_their_last_word_share_a_rule():
    found = reworded(play="1段、2段组7轮，5级组5轮。", promotion="1段、2段组前20%升段。")
    assert [found[group, "rounds"] for group in ("1段组", "2段组", "5级组")] == [7, 7, 5]
    assert [found[group, "promotion"]["tiers"][0]["percent"] for group in ("1段组", "2段组")] == [20, 20]
    assert ("5级组", "promotion") not in found


def test_regulations_may_be_pasted_without_their_title():
    found = read(RULEBOOK.format(**USUAL).partition("\n")[2])
    assert (found.get((None, "name")), found["1段组", "rounds"]) == (None, 7)


@pytest.mark.parametrize("award", ["升2段", "升为业余2段"])
def test_an_award_before_a_group_is_no_group(award):
    found = reworded(promotion=f"1段组前30%{award}、2段组前20%升3段。")
    assert [found[group, "promotion"]["tiers"][0]["award"] for group in ("1段组", "2段组")] == [
        award,
        "升3段",
    ]
