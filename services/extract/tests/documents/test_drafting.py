"""Reading by code, and the checks on what a model submits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoutan_extract.documents.drafting import read_draft
from shoutan_extract.documents.drafting.submission import Submission
from shoutan_extract.documents.evidence import GAP
from shoutan_extract.documents.sources import Source
from shoutan_testing.documents import AUTUMN

# Code can read none of this, so whatever is kept is the model's.
LETTER = """各位家长：第八届松风杯围棋赛定于2026年11月7日至8日在松风小学体育馆举行，
9月30日起接受报名，10月30日前报完。
甲组交费150元、乙组交费90元，都下6轮，赢一盘拿2分，先看积分再看对手分。甲组取20%升段，乙组取前4名。"""


def read(text, **submitted):
    findings = read_draft(Source(text), Submission.model_validate(submitted))
    return {(each.group, each.field): each for each in findings}


def cite(value, quote=None):
    return {"value": value, "quote": quote or value}


def tiers(**tier):
    return {"tiers": [{"award": "升段"} | tier]}


@pytest.mark.parametrize(
    ("field", "right", "wrong", "quote"),
    [
        ("venue", "松风小学体育馆", "松风中学体育馆", "在松风小学体育馆举行"),
        ("start_date", "2026-11-07", "2026-11-06", "2026年11月7日至8日"),
        ("end_date", "2026-11-08", "2027-11-08", "2026年11月7日至8日"),
        ("registration_deadline", "2026-10-30", "2026-09-30", "9月30日起接受报名，10月30日前报完"),
        ("category", "其他", "团体赛", "第八届松风杯围棋赛"),
    ],
)
def test_a_value_needs_a_real_quote_that_supports_it(field, right, wrong, quote):
    def finding(value, quote):
        start = {"start_date": cite("2026-11-07", "2026年11月7日")}
        return read(LETTER, **start | {field: cite(value, quote)})[None, field]

    assert finding(right, quote).value == right
    for dropped, why in ((finding(wrong, quote), "不符"), (finding(right, f"经研究，{quote}"), "不在原文")):
        assert dropped.value is None
        assert why in dropped.warnings[0]


@pytest.mark.parametrize(
    ("field", "right", "wrong", "quote"),
    [
        ("fee", 150, 90, "甲组交费150元、乙组交费90元"),
        ("rounds", 6, 2, "都下6轮，赢一盘拿2分"),
        ("scoring", {"win": 2}, {"win": 2, "bye": 1}, "赢一盘拿2分"),
        ("ranking", ["points", "opponent_points"], ["opponent_points", "points"], "先看积分再看对手分"),
        ("promotion", tiers(percent=20), tiers(percent=25), "甲组取20%升段"),
        ("promotion", tiers(percent=20), tiers(percent=20) | {"rounding": "half_up"}, "甲组取20%升段"),
        ("promotion", tiers(percent=20), tiers(percent=20) | {"girl_place": {}}, "甲组取20%升段"),
        ("promotion", tiers(percent=20), tiers(percent=20, award="升3段"), "甲组取20%升段"),
        ("promotion", tiers(percent=20), {"tiers": []}, "甲组取20%升段"),
    ],
)
def test_a_groups_rule_needs_support(field, right, wrong, quote):
    def value(offered):
        return read(LETTER, groups=[{"name": "甲组", field: cite(offered, quote)}])["甲组", field].value

    assert value(right) is not None
    assert value(wrong) is None


def test_an_invented_group_is_dropped():
    found = read(LETTER, groups=[{"name": "丙组", "rounds": cite(6, "都下6轮")}])
    assert [(each.field, each.value) for each in found.values()] == [("name", None)]


def test_dates_must_be_in_order():
    when = "2026年11月7日至8日"
    found = read(LETTER, start_date=cite("2026-11-08", when), end_date=cite("2026-11-07", when))
    assert found[None, "end_date"].value is None
    assert "晚于" in found[None, "end_date"].warnings[0]


def test_a_true_quote_of_the_wrong_date_loses_to_codes_reading():
    start = read(AUTUMN, start_date=cite("2026-09-01", "2026年9月1日"))[None, "start_date"]
    assert start.value == "2026-10-03"
    assert "2026-09-01" in start.warnings[0]


def rulebook(play="各组均赛7轮。", promotion="", registration=""):
    return f"""松风杯围棋赛规程\n一、时间：2026年11月7日\n二、组别：1段组、2段组、5级组
三、竞赛办法：{play}\n四、升段办法：{promotion}\n五、报名：{registration}"""


@pytest.mark.parametrize(
    "promotion",
    [
        "1段组前20%升段，但须胜4局以上。",
        "1段组前20%升段。积分不足8分者不予升段。",
        "1段组前20%升段（不足10人的组别名额减半）。",
        "1段组前20%升段，全胜者升2段。",
        "1段组前20%升段。申领证书须胜3局。",
        "1段组前200%升段。",
    ],
)
def test_a_promotion_rule_with_more_to_it_stays_text(promotion):
    found = read(rulebook(promotion=promotion))
    assert found["1段组", "promotion"].value is None
    assert found["1段组", "promotion_text"].value.replace(GAP, "。") + "。" == promotion


@pytest.mark.parametrize(
    ("play", "rounds"),
    [
        ("共赛七轮。", [7, 7, 7]),
        ("段位组赛9轮，2段组赛7轮。", [9, 7, None]),
        ("1段组、2段组赛7轮；5级组赛5轮。", [7, 7, 5]),
        ("赛7轮，不足16人赛5轮。", [None] * 3),
        ("赛5至7轮。", [None] * 3),
        ("第一天赛4轮，第二天赛3轮。", [None] * 3),
        ("每天赛4轮。", [None] * 3),
        ("成人组赛5轮。", [None] * 3),
    ],
)
def test_code_reads_rounds_only_when_certain(play, rounds):
    found = read(rulebook(play=play))
    read_rounds = [found.get((group, "rounds")) for group in ("1段组", "2段组", "5级组")]
    assert [each and each.value for each in read_rounds] == rounds


def test_until_full_takes_the_opening_date():
    found = read(rulebook(registration="10月8日起，额满为止。"))
    fields = ("registration_opens", "registration_deadline", "registration_until_full")
    assert [found[None, field].value for field in fields] == ["2026-10-08", "2026-10-08", True]


@given(
    st.lists(
        st.tuples(
            st.integers(0, len(AUTUMN)), st.integers(0, 30), st.text("0139十、，。\n组%/月", max_size=4)
        )
    )
)
def test_a_damaged_rulebook_gives_only_quotes_from_itself(damages):
    text = AUTUMN
    for at, length, inserted in damages:
        text = text[:at] + inserted + text[at + length :]
    source = Source(text)
    for finding in read_draft(source, None):
        assert all(piece in source.text for piece in finding.quote.split(GAP))


NOTICE = """点击蓝字 关注我们
关于举办2026年“东湖杯”江州市
少儿围棋段级位赛的通知
一、 主办单位
江州市体育总会
江州市围棋协会
二、比赛日期
7月18日（星期六）
7月19日（星期日）
三、竞赛组别
段位组：1段组、3—4段组
四、升段、升级办法
1.1段组：按参赛人数的30%升为业余2段；
2.3—4段组：前8名升段。
五、报名时间：即日起至7月10日"""


def test_code_reads_values_that_stand_below_their_headings():
    found = {place: each.value for place, each in read(NOTICE).items()}
    assert found[None, "name"] == "2026年“东湖杯”江州市少儿围棋段级位赛"
    assert found[None, "organiser"] == "江州市体育总会；江州市围棋协会"
    assert (found[None, "end_date"], found[None, "registration_deadline"]) == ("2026-07-19", "2026-07-10")
    assert found["1段组", "promotion"]["tiers"][0]["percent"] == 30
    assert found["3—4段组", "promotion"]["tiers"][0]["top"] == 8


@pytest.mark.parametrize(
    ("quote", "is_warned"), [("1段组前20%升段", True), ("1段组前20%升段，须胜4局", False)]
)
def test_a_rule_quoted_in_part_is_warned_of(quote, is_warned):
    groups = [{"name": "1段组", "promotion": cite(tiers(percent=20), quote)}]
    found = read(rulebook(promotion="1段组前20%升段，须胜4局。"), groups=groups)
    assert bool(found["1段组", "promotion"].warnings) == is_warned
