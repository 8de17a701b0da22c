from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoutan_common.messages.ocr import Cell, Reading
from shoutan_extract.photos import read_alone
from shoutan_extract.photos.roster import Known, Roster

SHEET = """1段组第2轮
台号 编号 姓名 单位 积分 成绩 编号 姓名 单位 积分
1 17 肖皓宇 青松棋院 2 2:0 11 高皓妍 星位围棋 2
2 3 罗航 青松棋院 2 - 8 罗航 市少年宫 2
3 12 孙昊泽 星位围棋 0 - 13 孙昊然 星位围棋 0
4 5 周轩 市少年宫 0 - 6 蔡博 小飞棋社 0"""
ROWS = [line.split() for line in SHEET.splitlines()]
PLAYERS = [Known(*row[at : at + 3], frozenset({float(row[at + 3])})) for row in ROWS[2:] for at in (1, 6)]
ROSTER = Roster(PLAYERS, frozenset({1}), "1段组")
OTHERS = Roster([Known(each.number, "李明") for each in PLAYERS], frozenset({1}), "7段组")


def cell(word):
    """`?` marks a doubtful cell, `~` a fairly clear one, `*` one only a model saw, and `_` an empty one."""
    confidence = {"?": 0.4, "*": 0.5, "~": 0.95}.get(word[-1], 1)
    return Cell(text=word.strip("?*~_"), confidence=confidence, model_only="*" in word)


def read(text, roster=ROSTER):
    rows = [list(map(cell, line.split())) for line in text.splitlines()]
    (table,), review = read_alone(Reading(rows=rows), "a.jpg", [OTHERS, roster])
    return table, review.cells


RIGHT = read(SHEET)[0].printed()["games"]


@pytest.mark.parametrize(
    ("printed", "seen"),
    [
        ("孙昊泽", "孙吴泽?"),
        ("肖皓宇", "肖皓字~"),
        ("孙昊泽", "孙吴泽*"),
        ("周轩", "同车干?"),
        ("17", "11?"),
        ("3 罗航", "9? 罗航"),
        ("小飞棋社", "小乙棋杜?"),
        ("青松棋院 2 2:0", "青松棋院 7? 2:0"),
        ("小飞棋社 0", "小飞棋社 _"),
        ("\n3 12", "\n8? 12"),
        ("\n4 5", "\n9? 5"),
        ("\n3 12", "\n三丨 12"),
        ("11 高皓妍", "1 高皓妍"),
    ],
)
def test_a_cell_is_mended_when_the_others_agree(printed, seen):
    table, doubts = read(SHEET.replace(printed, seen))
    assert (table.printed()["games"], doubts) == (RIGHT, [])
    (note,) = table.warnings
    assert "改为" in note


@pytest.mark.parametrize(
    ("printed", "seen", "reason"),
    [
        ("周轩", "李明", "5 号是周轩"),
        ("孙昊泽", "孙昊然?", "12 号是孙昊泽"),
        ("3 罗航", "8? 罗航", "不止一次"),
        ("17 肖皓宇", "3 肖皓字?", "3 号是罗航"),
        ("积分 成绩", "积仒? 成绩", "表头看不清"),
        ("17", "77", "对不上"),
        ("5 周轩", "9? 同车?", "对不上"),
        ("5 周轩 市少年宫", "5 李明 口口?", "5 号是周轩"),
        ("姓名 单位 积分\n", "姓名 单位积分 _\n", "只有一方"),
        ("5 周轩 市少年宫 0", "17 肖皓宇 青松棋院 2", "不止一次"),
        ("小飞棋社 0", "小飞棋社 8", "积分应是 0"),
        ("\n4 5", "\n_ _ _ 天元围棋 _ _ _ _ _ _\n4 5", "名单上是“星位围棋”"),
        ("2:0", "0:2?", "成绩看不清"),
        ("2 - 8", "2 0? 8", "成绩看不清"),
        ("\n4 5", "\n5 5", "漏了一行"),
        ("17 肖皓宇", "_ 肖皓宇", "没有读入"),
        ("11 高皓妍 星位围棋 2", "_ _ _ _", "是否轮空"),
        ("6 蔡博 小飞棋社 0", "_ _ _ _", "是否轮空"),
        ("周轩", "周丽", "5 号是周轩"),
        ("5 周轩", "5* 周轩*", "只有视觉模型"),
        ("姓名 单位 积分 成绩 编号 姓名", "白方* 单位 积分 成绩 编号 黑方*", "表头看不清"),
        ("第2轮", "第7轮?", "标题看不清"),
    ],
)
def test_otherwise_it_is_doubted(printed, seen, reason):
    _, doubts = read(SHEET.replace(printed, seen))
    assert any(reason in doubt.reason for doubt in doubts), doubts


@pytest.mark.parametrize(
    ("printed", "seen"),
    [
        ("3 罗航 青松棋院", "9? 罗航 口口?"),
        ("5 周轩 市少年宫", "5 同车? 口口?"),
        ("17 肖皓宇 青松棋院", "77? 肖皓字? 口口?"),
    ],
)
def test_the_one_player_left_over_is_believed_on_less(printed, seen):
    table, doubts = read(SHEET.replace(printed, seen))
    assert (table.printed()["games"], doubts) == (RIGHT, [])
    with_an_absentee = ROSTER._replace(players=[*PLAYERS, Known("20", "李明")])
    assert read(SHEET.replace(printed, seen), with_an_absentee)[1]


@pytest.mark.parametrize("seen", ["7?", "0?"])
def test_the_boards_above_and_below_settle_unclear_points(seen):
    roster = ROSTER._replace(players=[replace(each, points=frozenset({0, 2})) for each in PLAYERS])
    table, doubts = read(SHEET.replace("青松棋院 2 2:0", f"青松棋院 {seen} 2:0"), roster)
    assert (table.printed()["games"], doubts) == (RIGHT, [])
    assert read(SHEET.replace("青松棋院 2 -", "青松棋院 7? -"), roster)[1]


@pytest.mark.parametrize("group", ["1级组", "7段组"])
def test_the_players_settle_an_unclear_group_but_not_a_clear_one(group):
    table, doubts = read(SHEET.replace("1段组第2轮", f"{group}第2轮?"))
    assert (table.group, doubts) == ("1段组", [])
    assert read(SHEET.replace("1段组", group))[0].group == group


def test_two_misread_boards_in_a_row_are_mended():
    table, doubts = read(SHEET.replace("\n2 3", "\n7? 3").replace("\n3 12", "\n8? 12"))
    assert (table.printed()["games"], doubts) == (RIGHT, [])


def test_an_unclear_number_and_a_team_do_not_seat_a_player_with_no_trace_of_the_name():
    half = SHEET.rsplit("\n", 2)[0]
    _, doubts = read(half.replace("11 高皓妍", "12? 同车干?"))
    assert "12 号是孙昊泽" in {doubt.reason[-8:] for doubt in doubts}


def test_the_board_of_a_bye_is_mended_too():
    table, doubts = read(SHEET.replace("\n4 5", "\n-4? 5").replace("6 蔡博 小飞棋社 0", "_ 轮空 _ _"))
    assert (table.games[-1].board, doubts) == (4, [])


def test_a_blank_opponent_is_a_bye_when_nobody_is_left_to_be_met():
    table, doubts = read(SHEET.replace("6 蔡博 小飞棋社 0", "_ _ _ _"), ROSTER._replace(players=PLAYERS[:-1]))
    assert (table.games[-1].result, doubts) == ("bye", [])


def test_a_name_from_an_earlier_photo_overwrites_no_clear_reading():
    roster = ROSTER._replace(from_photos=True)
    (doubt,) = read(SHEET.replace("肖皓宇", "肖皓字~"), roster)[1]
    assert (doubt.text, doubt.suggestion) == ("肖皓字", "肖皓宇")
    assert read(SHEET.replace("肖皓宇", "肖皓字?"), roster)[1] == []


def test_with_no_roster_only_doubtful_names_are_reviewed():
    assert read(SHEET.replace("青松棋院", "青松棋院?", 1), Roster())[1] == []
    (doubt,) = read(SHEET.replace("周轩", "周轩?"), Roster())[1]
    assert (doubt.row, doubt.column, doubt.text) == (5, 2, "周轩")
    assert "一个字" in read(SHEET.replace("周轩", "周"), Roster())[1][0].reason


@given(st.integers(2, 5), st.sampled_from([0, 1, 2, 6, 7]), st.data(), st.sampled_from(["", "?", "~"]))
def test_no_single_misread_changes_a_pairing_in_silence(row, column, data, mark):
    rows = [list(each) for each in ROWS]
    rows[row][column] = (
        data.draw(st.sampled_from([word for each in ROWS[2:] for word in each] + ["_"])) + mark
    )
    table, doubts = read("\n".join(map(" ".join, rows)))
    assert doubts or table.printed()["games"] == RIGHT
