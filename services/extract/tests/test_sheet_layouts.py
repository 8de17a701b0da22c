"""The forms that no sample shows."""

from datetime import date, time

import pytest

from shoutan_common.errors import InvalidInput
from shoutan_extract.sheets import NoTable, read_file
from shoutan_extract.sheets.titles import read_name, read_title
from shoutan_testing import sheet_files

HEADER = "台号,黑方编号,黑方姓名,黑方积分,成绩,白方编号,白方姓名,白方积分"
FIRST = "1,7,吴明,2,2:0,8,高雨,2"


def read(*lines, filename="a.csv"):
    return read_file("\n".join(lines).encode(), filename)


def games(table):
    def seat(seat):
        points = "" if seat.prior_points is None else f"({seat.prior_points:g})"
        return f"{seat.number}{seat.name}{points}"

    return [f"{g.board} {seat(g.black)} {g.white and seat(g.white)} {g.result}" for g in table.games]


@pytest.mark.parametrize(
    ("lines", "game", "colours_known"),
    [
        ("台号,白方,,成绩,黑方,/,编号,姓名,,编号,姓名/1,8,高雨,黑胜,7,吴明", "1 7吴明 8高雨 black_win", True),
        ("台号,,黑方,成绩,,白方/,编号,姓名,,编号,姓名/1,7,吴明,白胜,8,高雨", "1 7吴明 8高雨 white_win", True),
        ("台号,黑方,黑方,白方,白方/台号,编号,姓名,编号,姓名/1,7,吴明,8,高雨", "1 7吴明 8高雨 unknown", True),
        ("台号,黑方,,结果,白方,/1,7,吴明,和,8,高雨", "1 7吴明 8高雨 draw", True),
        ("台号,黑方,白方/第1台,7 吴明,高雨(8)", "1 7吴明 8高雨 unknown", True),
        ("台号,编号(黑),编号(白),姓名(黑),姓名(白)/1,7,8,吴明,高雨", "1 7吴明 8高雨 unknown", True),
        ("序号,编号,姓名,先:后,编号,姓名/1,7,吴明,0:2,8,高雨", "1 7吴明 8高雨 white_win", True),
        ("每局猜先/台号,编号,黑方,编号,白方/1,7,吴明,8,高雨", "1 7吴明 8高雨 unknown", False),
        ("台号,编号,姓名,成绩,成绩,编号,姓名/1,7,吴明,负,胜,8,高雨", "1 7吴明 8高雨 white_win", False),
        ("台号,编号,姓名,,比分,,编号,姓名/1,7,吴明,2,:,0,8,高雨", "1 7吴明 8高雨 black_win", False),
        ("台号,编号,姓名,积分,,积分,姓名,编号/1,7,吴明,2,:,0,高雨,8", "1 7吴明(2) 8高雨(0) unknown", False),
        ("台号,编号,姓名,,,,姓名,编号/1,7,吴明,2,:,0,高雨,8", "1 7吴明(2) 8高雨(0) unknown", False),
        ("台号,编号,姓名,积分,,,姓名,编号/1,7,吴明,2,:,0,高雨,8", "1 7吴明(2) 8高雨(0) unknown", False),
        ("台号,编号,姓名,积分,姓名,编号/1,7,吴明,2:0,高雨,8", "1 7吴明(2) 8高雨(0) unknown", False),
        ("台号,编号,姓名,得分,编号,姓名,得分/1,7,吴明,4,8,高雨,4", "1 7吴明(4) 8高雨(4) unknown", False),
        ("台号,编号,姓名,编号,姓名,胜者/1,7,吴明,8,高雨,高雨", "1 7吴明 8高雨 white_win", False),
        ("编号,姓名,VS,编号,姓名/A7,Li  Ming,VS,A8,高雨", "None A7Li Ming A8高雨 unknown", False),
        ("台号,编号,黑方,编号,白方/,0,轮空,8,高雨", "None 8高雨 None bye", True),
        ("Board,No.,Black,Result,White,No./1,7,吴明,0-1,高雨,8", "1 7吴明 8高雨 white_win", True),
        (
            "台号,黑方,,白方,/导出于本馆/,编号,姓名,编号,姓名/-,-,,-/1,7,吴明,8,高雨/Total,7,,8",
            "1 7吴明 8高雨 unknown",
            True,
        ),
        ("台号,编号,黑方,结果,,编号,白方/1,7,吴明,0,2,8,高雨", "1 7吴明 8高雨 white_win", True),
        ("台号,编号,,姓名,,结果,/,黑,白,黑,白,黑,白/1,7,8,吴明,高雨,2,0", "1 7吴明 8高雨 black_win", True),
        ("台号 编号 姓名 积分 积分 姓名 编号/1 7 吴 明 2:0 高雨 8", "1 7吴明(2) 8高雨(0) unknown", False),
        ("台号 编号 姓名 积分 姓名 编号/1 7 吴明 2 : 0 高雨 8", "1 7吴明(2) 8高雨(0) unknown", False),
        ("台号 编号 黑方 结果 编号 白方/1 7 Li Ming 2 : 0 8 高雨", "1 7Li Ming 8高雨 black_win", True),
        ("台号,黑方,编号,白方,编号/[1],选手1,7,选手2,8", "1 7选手1 8选手2 unknown", True),
        ("台号，编号，姓名，编号，姓名/1，7，吴明，8，高雨", "1 7吴明 8高雨 unknown", False),
    ],
)
def test_a_layout(lines, game, colours_known):
    [table] = read(*lines.split("/"))
    assert (games(table), table.colours_known, table.warnings) == ([game], colours_known, [])


@pytest.mark.parametrize(
    ("typed", "result"),
    [
        (time(2, 0), "black_win"),
        (time(0, 2), "white_win"),
        (time(1, 1), "draw"),
        (date(2000, 1, 1), "black_win"),
    ],
)
def test_a_score_that_excel_took_for_a_time_or_a_date(typed, result):
    [table] = read_file(
        sheet_files.xlsx([HEADER.split(","), [1, 7, "吴明", 2, typed, 8, "高雨", 2]]), "a.xlsx"
    )
    assert table.games[0].result == result


@pytest.mark.parametrize(
    ("row", "game", "warning"),
    [
        ("2,1,罗阳,0,2:2,2,董熙,0", "2 1罗阳(0) 2董熙(0) unknown", "读不懂成绩“2:2”"),
        ("2,1,罗阳,0,弃权,2,董熙,0", "2 1罗阳(0) 2董熙(0) unknown", "没有写明是哪一方"),
        ("2,1,罗阳,o,,2,董熙,0", "2 1罗阳 2董熙(0) unknown", "读不懂分数“o”"),
        ("2,007,罗阳,0,,2,董熙,0", "2 007罗阳(0) 2董熙(0) unknown", "编号 7 出现了不止一次（另见第2行）"),
        ("1,1,罗阳,0,,2,董熙,0", "1 1罗阳(0) 2董熙(0) unknown", "台号 1 出现了不止一次"),
        ("2,,罗阳,0,,2,董熙,0", None, "罗阳没有编号"),
        ("2,1,罗阳,0,,2,,0", None, "2 号没有姓名"),
        ("2,1,罗阳,0,,2,#N/A,0", None, "读不懂“#N/A”"),
        ("2,罗阳,0,,2,董熙,0", None, "读不懂编号“罗阳”"),
        ("2,1,罗阳,0,0:2,,,", "2 1罗阳(0) None bye", "成绩写的是“0:2”"),
        ("轮空：9号罗阳", None, "轮空:9号罗阳"),
        ("罗阳对董熙", None, "罗阳对董熙"),
    ],
)
def test_doubt_names_the_sheet_the_row_and_the_cause(row, game, warning):
    [table] = read(HEADER, FIRST, row)
    assert (games(table)[1:], table.unread_rows) == (([game], []) if game else ([], [3]))
    [written] = table.warnings
    assert written.startswith("“a.csv”第3行：")
    assert warning in written


def test_a_score_runs_from_left_to_right_and_says_so_where_white_is_on_the_left():
    [table] = read("台号,编号,白方,成绩,编号,黑方", "1,8,高雨,2:0,7,吴明")
    assert games(table) == ["1 7吴明 8高雨 white_win"]
    assert "白方在左" in table.warnings[0]


def test_numbers_for_one_side_alone_are_refused():
    with pytest.raises(NoTable, match="只有一方有“编号”列"):
        read("台号,编号,黑方,白方", "1,7,吴明,高雨")


def test_an_open_quotation_mark_does_not_swallow_rows():
    with pytest.raises(InvalidInput, match="第2行的引号"):
        read(HEADER, '1,7,"吴明,2,2:0,8,高雨,2', "2,1,罗阳,0,,2,董熙,0")


def test_a_sheet_with_names_alone_prints_no_numbers():
    [table] = read("台号,黑方,白方", "1,吴明,高雨")
    assert (table.numbered, table.printed()["games"][0]["black"]) == (False, {"name": "吴明"})


def test_unknown_headings_are_not_guessed_at():
    with pytest.raises(NoTable, match="不认识表头“签位”"):
        read("台号,签位,黑方,签位,白方", "1,7,吴明,8,高雨")
    [table] = read(f"{HEADER},教室", f"{FIRST},东201")
    assert table.warnings == ["“a.csv”第1行：没有读取“教室”列。"]


def test_a_team_may_wrap_within_its_cell_or_onto_the_next_row():
    [table] = read(
        "台号,编号,姓名,单位,编号,姓名,单位", '1,7,吴明,"云川市\n少年宫",8,高雨,黑白间', ",,,,,,道场"
    )
    assert [seat.team for seat in table.seats] == ["云川市少年宫", "黑白间道场"]


@pytest.mark.parametrize(
    "lines",
    [
        ["A组第2轮", HEADER, FIRST, "注：第3轮14点开始", "B组", HEADER, FIRST],
        ["第2轮", HEADER, "A组", FIRST, "B组", FIRST],
        [f"组别,轮次,{HEADER}", f"A组,2,{FIRST}", f"B组,第二轮,{FIRST}"],
        ["A组第2轮,,,,,,,,,B组第2轮", f"{HEADER},,{HEADER}", f"{FIRST},,{FIRST}"],
    ],
)
def test_several_tables_in_one_grid(lines):
    found = [(table.group, table.round, len(table.games), table.warnings) for table in read(*lines)]
    assert found == [("A组", 2, 1, []), ("B组", 2, 1, [])]


@pytest.mark.parametrize(
    ("title", "group", "number"),
    [
        ("2026年云川杯10—9級組第十一輪對陣表", "10-9级组", 11),
        ("云川市围棋协会组委会 少儿围棋1段A组 第 2 轮", "1段A组", 2),
        ("定 段 组 第 三 轮 对 阵 表", "定段组", 3),
        ("组别: 启蒙 轮次: 4", "启蒙", 4),
        ("第2轮-5级组(女) 共7轮", "5级组(女)", 2),
        ("市少年宫定段(1)组 第2轮成绩及第3轮对阵", "定段(1)组", 3),
        ("定段赛 裁判组 共7轮", None, None),
    ],
)
def test_a_title(title, group, number):
    assert read_title([title]) == (group, number)


def test_names_of_sheets_and_files_fill_in_what_the_title_leaves_out():
    assert read_name("2026-10-03定段组_round3 (1).xlsx") == ("定段组", 3)
    rows = [HEADER.split(","), FIRST.split(",")]
    book = sheet_files.xlsx(
        **{"1段": rows, "2段组": [["第4轮"], *rows], "说明": [["请勿迟到"]], "Sheet3": []}
    )
    first, second = read_file(book, "第3轮.xlsx")
    assert [(table.group, table.round) for table in (first, second)] == [("1段组", 3), ("2段组", 4)]
    assert [warning[:9] for warning in first.warnings] == ["没有读取“说明”："]
    assert "名称里却是第3轮" in second.warnings[0]


def test_an_entry_list_is_split_by_group():
    first, second = read(
        "报名表",
        "序号,姓名,性别,现段级位,参赛组别,联系电话",
        "1,吴　明,男,业余一段,1段组,13800000000",
        "2,高雨,女,,定段组,",
        "3",
    )
    assert (first.kind, first.group, second.group, second.warnings) == ("entries", "1段组", "定段组", [])
    assert first.printed()["rows"] == [{"number": "1", "name": "吴明", "sex": "male", "grade": "1段"}]
    assert second.printed()["rows"] == [{"number": "2", "name": "高雨", "sex": "female", "grade": None}]


def test_two_lists_of_players_side_by_side_are_not_games():
    [table] = read("序号,姓名,单位,序号,姓名,单位", "1,吴明,个人,2,高雨,个人", "3,罗阳,个人")
    assert (table.kind, [row.name for row in table.rows]) == ("entries", ["吴明", "高雨", "罗阳"])


def test_plain_standings():
    [table] = read(
        "A组 第5轮后名次", "名次,姓名,积分,对手分,总得分", "第一名,吴明,10,28,10.6", "并列2,高雨,0,9,(3.2)"
    )
    assert (table.kind, table.group, table.round, table.warnings) == ("standings", "A组", 5, [])
    assert table.printed()["rows"] == [
        {"name": "吴明", "rank": 1, "points": 10, "opponent_points": 28, "total_score": 10.6},
        {"name": "高雨", "rank": 2, "points": 0, "opponent_points": 9, "total_score": -3.2},
    ]


@pytest.mark.parametrize(
    "lines",
    [
        "编号,姓名,第1轮,,第2轮,,积分|,,对手,积分,对手,积分,|1,吴明,*2,2,0,4,4|2,高雨,1,0,,,0",
        ",,第一轮,,第二轮,,|编号,姓名,对手,积分,对手,积分,积分|1,吴明,*2,2,-,4,4|2,高雨,1,0,,,0",
        "编号,姓名,第1轮对手,第1轮积分,第2轮对手,第2轮积分,积分|1,吴明,*02,2,轮空,4,4|2,高雨,1,0,,,0",
        "编号,姓名,对手1,积分1,对手2,积分2,总分|1,吴明,*2,2,轮空,4,4|2,高雨,1,0,,,0",
        "编号,姓名,第1轮,,第2轮,,积分|1,吴明,*2,2,轮空,4,4|2,高雨,1,0,,,0",
        "编号,姓名,1,2,积分|1,吴明,*2/2,0/4,4|2,高雨,1/0,,0",
        "编号,姓名,第1轮,第2轮,积分|1,吴明,*2,轮空,4|,,2,4,|2,高雨,1,,0|,,0,,",
        "编号,姓名,第1轮,,第2轮,,积分|,,对手,胜负,对手,胜负,|1,吴明,*2,胜,0,胜,4|2,高雨,1,负,,,0",
        "编号 姓名 第1轮 第2轮 积分|对手 积分 对手 积分|1 吴明 *2 2 0 4 4|2 高雨 1 0 / / 0",
    ],
)
def test_a_crosstable(lines):
    [table] = read(*lines.split("|"))
    rounds = [[tuple(meeting.model_dump().values()) for meeting in row.rounds] for row in table.rows]
    assert rounds == [[(1, "2", "black", 2), (2, None, None, 4)], [(1, "1", "white", 0)]]
    assert ([row.points for row in table.rows], table.round, table.warnings) == ([4, 0], 2, [])


@pytest.mark.parametrize("ruled", [True, False])
def test_a_pdf_of_several_pages(ruled):
    side = ["编号", "团队", "姓名", "上轮积分"]
    header = [["台号", "黑方", "", "", "", "成绩", "白方", "", "", ""], ["", *side, "", *side]]
    body = [[n, n, "个人", "吴 明", 2, "", n + 100, "云川市\n少年宫", "高雨乐", 0] for n in range(1, 41)]
    body[4][2] = ""
    spans = [((0, 0), (0, 1)), ((1, 0), (4, 0)), ((5, 0), (5, 1)), ((6, 0), (9, 0))]
    content = sheet_files.pdf(
        "A组第2轮", [*header, *body, ["", 99, "个人", "罗阳", 0, "", "", "", "轮空", ""]], ruled, 2, spans
    )
    [table] = read_file(content, "a.pdf")
    assert (table.group, table.round, table.colours_known, table.warnings) == ("A组", 2, True, [])
    expected = [f"{n} {n}吴明(2) {n + 100}高雨乐(0) unknown" for n in range(1, 41)]
    assert games(table) == [*expected, "None 99罗阳(0) None bye"]
    assert {seat.team for seat in table.seats} == {"个人", "云川市少年宫", None}


@pytest.mark.parametrize(
    "lines",
    [
        "姓名,性别,组别|吴明,男,定段组|高雨赛,女,定段组",
        "定段组报名表|姓名,性别,单位|吴明,男,赛罕区少年宫|高雨,女,围棋兴趣小组|共2页",
        "定段组报名表|姓名,性别|吴赛男,女|高赛,男|秋季赛",
        "定段组第1轮|台次,黑方,单位,白方,单位|第1台,吴明,赛罕区少年宫,高雨,个人|,定段组,,第1页",
        "组别,轮次,黑方,白方|定段组,第1轮,吴明,高雨",
    ],
)
def test_a_row_without_figures_is_no_note_for_having_a_word_of_one(lines):
    [table] = read(*lines.split("|"))
    players = table.seats if table.kind == "pairings" else table.rows
    assert (table.group, [player.name[0] for player in players]) == ("定段组", ["吴", "高"])


@pytest.mark.parametrize("heading", ["", ":", "VS"])
def test_one_cell_with_a_colon_holds_prior_points_where_many_are_level(heading):
    header = f"台号,编号,姓名,{heading},姓名,编号"
    [table] = read(header, "1,7,吴明,2:2,高雨,8", "2,5,罗阳,2:0,陈涵,6")
    assert games(table) == ["1 7吴明(2) 8高雨(2) unknown", "2 5罗阳(2) 6陈涵(0) unknown"]
    [table] = read(header, "1,7,吴明,0:2,高雨,8", "2,5,罗阳,2.0:0.0,陈涵,6")
    assert games(table) == ["1 7吴明 8高雨 white_win", "2 5罗阳 6陈涵 black_win"]


@pytest.mark.parametrize(
    ("title", "group"),
    [
        ("1段 A组 第3轮", "1段A组"),
        ("男子 甲组 第3轮", "男子甲组"),
        ("定段组A第3轮", "定段组(A)"),
        ("定段组(二) 第3轮", "定段组(二)"),
        ("定段组(1) 第3轮", "定段组"),  # As a second download is named.
        ("5段组 第3/7轮", "5段组"),
        ("2026年8月定段组第3轮", "定段组"),
        ("2026秋季3升4段组第3轮", "3升4段组"),
        ("2015-2016年组 第3轮", "2015-2016年组"),
        ("U-10组 第3轮", "U-10组"),
    ],
)
def test_a_groups_name_keeps_what_tells_it_from_its_neighbours(title, group):
    assert read_title([title]) == (group, 3)
