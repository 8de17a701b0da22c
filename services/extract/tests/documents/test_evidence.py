from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoutan_extract.documents.dates import days_of_play, mentions, read_window
from shoutan_extract.documents.evidence import GAP, Evidence, shares
from shoutan_testing.documents import AUTUMN


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("级位组每人 １２０ 元,定段组", "级位组每人120元，定段组"),
        ("实际参赛人数的35...人数遇小数", "实际参赛人数的35%……人数遇小数"),
        ("20元", None),
        ("每人12", None),
        ("级位组每人120元……午餐免费", None),
        ("，", None),
    ],
)
def test_a_quote_is_found_in_the_sources_own_words(quote, found):
    assert Evidence(AUTUMN).find(quote) == found


@pytest.mark.parametrize("words", ["“临江杯”围棋赛", "围棋赛（补赛）", "补赛"])
def test_brackets_come_in_pairs(words):
    assert Evidence("“临江杯”围棋赛（补赛）规程").find(words) == words


def test_a_clause_keeps_its_negation():
    assert Evidence(AUTUMN).find("退费", whole_clauses=True) == "9月27日后退赛不退费"


@given(st.text(max_size=12) | st.builds(lambda at: AUTUMN[at : at + 9], st.integers(0, 700)), st.booleans())
def test_whatever_is_found_is_in_the_source(quote, whole_clauses):
    found = Evidence(AUTUMN).find(quote, whole_clauses=whole_clauses) or ""
    assert all(piece in AUTUMN for piece in found.split(GAP))


def test_shares_are_read_however_they_are_written():
    written = shares("３５％，前1/6，三分之一，百分之十二，四成")
    assert written == {Fraction(*each) for each in [(35, 100), (1, 6), (1, 3), (12, 100), (4, 10)]}


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("2026年5月20-21日", "2026-05-20 2026-05-21"),
        ("2026年 1月17、18号", "2026-01-17 2026-01-18"),
        ("二〇二六年十月三日（周六）至四日", "2026-10-03 2026-10-04"),
        ("2026年10月31日—11月1日", "2026-10-31 2026-11-01"),
        ("2026年12月31日至1月1日", "2026-12-31 2027-01-01"),
        ("2026.10.3-10.4", "2026-10-03 2026-10-04"),
        ("2026/10/3-4", "2026-10-03 2026-10-04"),
        ("2026-10-03 09:00至2026-10-04 17:00", "2026-10-03 2026-10-04"),
        ("10月3日8:30-17:00，临江路18号", "2026-10-03"),
        ("3.13-3.14", "2027-03-13 2027-03-14"),
        ("10.3、10.4两天", "2026-10-03 2026-10-04"),
        ("2026年10.3—4", "2026-10-03 2026-10-04"),
        ("10/3（周六）至10/4（周日）", "2026-10-03 2026-10-04"),
        ("10.3日、10.4日上午9.30-11.30", "2026-10-03 2026-10-04"),
        ("10月3日9.30-11.30", "2026-10-03"),
        ("每轮1.5-2小时，贴3.75子，前1/3，费率2.5%", ""),
        ("1月2日", "2027-01-02"),
        ("2026年2月30日", ""),
    ],
)
def test_days_of_play(text, days):
    assert " ".join(map(str, days_of_play(text, date(2026, 9, 1), ""))) == days


@given(
    st.dates(date(2000, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["{}年{}月{}日", "{}-{:02}-{:02}", "{}.{}.{}"]),
)
def test_any_date_is_read_back(day, form):
    assert mentions(f"时间：{form.format(day.year, day.month, day.day)} 9:00") == [day.timetuple()[:3]]


@pytest.mark.parametrize(
    ("text", "opens", "deadline", "until_full", "warning"),
    [
        ("12月25日17:00止", None, date(2026, 12, 25), False, "年份"),
        ("12月20日起至1月2日", date(2026, 12, 20), date(2027, 1, 2), False, "年份"),
        ("赛前五天截止", None, date(2026, 12, 31), False, "倒推"),
        ("12月1日10:00开始报名，报满为止", date(2026, 12, 1), date(2026, 12, 1), True, "不会显示为已截止"),
        ("即日起，额满为止", date(2026, 11, 20), date(2026, 11, 20), True, "不会显示为已截止"),
        ("额满为止", None, None, True, "不会显示为已截止"),
        ("请联系教练", None, None, False, ""),
    ],
)
def test_registration_windows(text, opens, deadline, until_full, warning):
    window = read_window(text, start=date(2027, 1, 5), issued=date(2026, 11, 20))
    assert (window.opens, window.deadline, window.until_full) == (opens, deadline, until_full)
    assert warning in "".join(window.warnings)
