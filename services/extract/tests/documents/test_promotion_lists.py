import json
from io import BytesIO

import pytest
from openpyxl import Workbook

from shoutan_extract.documents.promotions import read_as_table
from shoutan_extract.documents.promotions.announcement import Announcement, checked, read_prose
from shoutan_extract.documents.promotions.entries import miscounts
from shoutan_extract.documents.sources.files import read_content
from shoutan_testing.client import SAMPLES
from shoutan_testing.documents import PROMOTIONS, as_word

EXPECTED = json.loads((SAMPLES / "documents/promotions.expected.json").read_text())["promotions"]


def facts(listing):
    return [
        (each.name, each.heading.from_grade, each.heading.to_grade, each.note) for each in listing.entries
    ]


def table(content):
    return read_as_table(read_content(content, "名单").text, content, "名单")


def as_workbook(text):
    book, file = Workbook(), BytesIO()
    for line in text.splitlines():
        book.active.append(line.split("\t"))
    book.save(file)
    return file.getvalue()


def test_code_reads_an_announcement():
    listing = read_prose(PROMOTIONS)
    assert facts(listing) == [tuple(each.values()) for each in EXPECTED]
    assert not listing.doubts + miscounts(PROMOTIONS.split("\n"), listing.entries)


@pytest.mark.parametrize(
    "save", [str.encode, as_word, as_workbook, lambda text: text.replace("\t", ",").encode("gbk")]
)
@pytest.mark.parametrize(
    "rows",
    [
        "序号\t姓　名\t单位\t原段位\t晋升段位\t备注\n1\t吴　明\t青松\t一段\t业余2段\t\n"
        "2\t林小满\t个人\t1\t2\t女子名额",
        "姓名\t现段位\t申请段位\t备注\n吴明\t1段\t2段\t\n林小满\t1段\t2段\t女子名额\n合计\t\t\t",
        "名次\t姓名\t升段情况\t备注\n1\t吴明\t1段升2段\t\n2\t余萱\t\t\n3\t林小满\t1段升2段\t女子名额",
        "1段升2段（2人）\t\t\t\n姓名\t备注\t姓名\t备注\n吴明\t\t林小满\t女子名额",
    ],
)
def test_code_reads_a_table(rows, save):
    listing = table(save(f"升段名单\n{rows}\n云川市围棋协会\n2026年10月6日"))
    assert facts(listing) == [("吴明", "1段", "2段", None), ("林小满", "1段", "2段", "女子名额")]
    assert not listing.doubts


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("升段名单（共3人）\n姓名,新段位\n吴明,2段\n余萱,2段", "写的是 3 人，读到的是 2 人"),
        ("姓名,新段位\n吴明,2段\n余萱,2段\n以上共3人,", "写的是 3 人，读到的是 2 人"),
        ("姓名,新段位\n吴明,2段\n余萱,", "读不出余萱"),
    ],
)
def test_a_table_in_doubt_says_so(text, doubt):
    assert doubt in "".join(table(text.encode()).doubts)


def section(quote, *names, **grades):
    return {"quote": quote, "players": [{"name": name} for name in names], **grades}


def test_a_name_must_stand_whole_in_the_source_and_counts_once():
    names = ("欧阳星", "张三", "宋知远", "宋知远")
    listing = checked(Announcement(sections=[section("1段升2段", *names, to_grade="九段")]), PROMOTIONS)
    assert facts(listing) == [("宋知远", "1段", "2段", None)]
    assert len(listing.warnings) == 3


def test_a_name_under_the_wrong_heading_is_doubted():
    listing = checked(Announcement(sections=[section("由三段晋升四段", "吴明", to_grade="4段")]), PROMOTIONS)
    assert "原文列在1段之下" in listing.doubts[0]


@pytest.mark.parametrize(
    ("rest", "is_doubted"),
    [
        ("青禾棋院", False),
        ("以下棋手未能升段\n赵一 钱二", True),
        ("2段组\n赵一 钱二", True),
        ("候补\n赵一", True),
        ("恭喜以上棋手\n再接再厉", True),
    ],
)
def test_a_run_of_names_ends_at_other_words(rest, is_doubted):
    listing = read_prose(f"1段升2段\n张伟 李娜\n{rest}")
    assert [each.name for each in listing.entries] == ["张伟", "李娜"]
    assert bool(listing.doubts) == is_doubted


def test_one_line_may_hold_several_headings():
    listing = read_prose("1段升2段：张伟；2段升3段：赵一。")
    assert facts(listing) == [("张伟", "1段", "2段", None), ("赵一", "2段", "3段", None)]


@pytest.mark.parametrize(
    "text",
    [
        "1段升2段,\n姓名,是否升段\n张伟,是\n李娜,否",
        "姓名,原段位,新段位\n张伟,1段,2段\n李娜,1段,1段",
        "姓名,晋升段位,备注\n张伟,2段,\n李娜,2段,取消资格",
    ],
)
def test_a_row_that_is_not_promoted_is_left_out(text):
    assert [each.name for each in table(text.encode()).entries] == ["张伟"]
