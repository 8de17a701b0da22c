"""Whatever the layout, the spelling and the format, the same games come back."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from shoutan_common.errors import ShoutanError
from shoutan_common.text import decode_text
from shoutan_extract.sheets import Grid, NoTable, read_file, read_grids
from shoutan_testing import sheet_files

WRITTEN = {
    "black_win": ["2:0", "1:0", "1-0", "黑胜", "黑勝", "2：0", "2:00"],
    "white_win": ["0:2", "0:1", "0-1", "白胜", "00:02:00"],
    "draw": ["1:1", "0.5:0.5", "½:½", "和"],
    "unknown": ["", ":", "0:0"],
    "black_win_forfeit": ["2+:0-", "白弃权"],
    "white_win_forfeit": ["0-:2+", "黑棄權"],
    "double_forfeit": ["0-:0-", "双方弃权"],
}
HEADINGS = {
    "board": ["台号", "台次", "桌号", "臺號"],
    "number": ["编号", "序号", "号码", "編號"],
    "name": ["姓名", "姓 名", "选手"],
    "team": ["团队", "单位", "代表队", "單位"],
    "prior_points": ["上轮积分", "积分", "積分"],
    "result": ["成绩", "结果", "結果"],
}
TEAMS = ["青松棋院", "黑白间道场", "个人", "第3小学", "星位围棋(北区)"]
FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("0"), ord("9") + 1)}

given_names = st.text("明轩胜雨乐𠮷", min_size=1, max_size=2)
names = st.builds(str.__add__, st.sampled_from("吴白高罗黄"), given_names)


@st.composite
def sheets(draw, plain=False):
    """Rows as an organiser might lay them out, and the table that they hold."""
    random = draw(st.randoms(use_true_random=False))
    keys = ["number", "name", *draw(st.sets(st.sampled_from(["team", "prior_points"])).map(sorted))]
    keys = draw(st.permutations(keys))
    style = draw(st.sampled_from(["two levels", "prefixed", "flat", "mirrored"]))
    right = keys[::-1] if style == "mirrored" else keys
    black, white = draw(st.sampled_from([("黑方", "白方"), ("先手", "后手")]))
    words = {key: draw(st.sampled_from(spellings)) for key, spellings in HEADINGS.items()}
    words["name"] = "姓名" if plain and style == "prefixed" else words["name"]
    players = names.filter(lambda name: not plain or name != "白胜")  # Among spaces alone, that is a result.
    has_results = style in ("two levels", "prefixed")
    zeros = draw(st.sampled_from([0, 3]))

    games = []
    numbers = iter(random.sample(range(1, 400), 30))
    count = draw(st.integers(2, 9))
    for board in range(1, count + 1):
        seats = []
        for _ in range(2):
            seat = {"number": str(next(numbers)).zfill(zeros), "name": draw(players)}
            seat |= {"team": random.choice(TEAMS), "prior_points": random.choice([0, 1.5, 2, 10])}
            seats.append({key: seat[key] for key in keys})
        result = random.choice(list(WRITTEN)) if has_results else "unknown"
        games.append({"board": board, "black": seats[0], "white": seats[1], "result": result})
    if draw(st.booleans()):
        games[-1] |= {"white": None, "result": "bye"}

    def cells(seat, order):
        seat = seat or random.choice([{}, {"name": "轮空"}, {"name": "空号", "number": "0"}])
        name = seat.get("name", "")
        padded = random.choice([" ", "　"]).join(name) if len(name) == 2 and not plain else name
        return [padded if key == "name" else seat.get(key, "") for key in order]

    def line(game):
        middle = (
            ":"
            if style == "mirrored"
            else random.choice(WRITTEN.get(game["result"], [""]) if has_results else [""])
        )
        board = random.choice([game["board"], f"[{game['board']}]"])
        return [board, *cells(game["black"], keys), middle, *cells(game["white"], right)]

    lower = [words[key] for key in keys], [words[key] for key in right]
    gap = [""] * (len(keys) - 1)
    header = {
        "two levels": [
            [words["board"], black, *gap, words["result"], white, *gap],
            ["", *lower[0], "", *lower[1]],
        ],
        "prefixed": [
            [words["board"], *(black + w for w in lower[0]), words["result"], *(white + w for w in lower[1])]
        ],
        "flat": [[words["board"], *lower[0], words["result"], *lower[1]]],
        "mirrored": [[words["board"], *lower[0], "", *lower[1]]],
    }[style]
    body = [line(game) for game in games]
    if not plain and draw(st.booleans()):
        header = [[*row, "", *row] for row in header]
        body = [[*body[at], "", *(body[at + 1] if at + 1 < count else [])] for at in range(0, count, 2)]

    group = draw(st.sampled_from(["定段组", "1-2段组", "3升4段组", "10-9级组", "无级组", "A组"]))
    number, written = draw(st.sampled_from([(3, "3"), (3, "三"), (11, "十一"), (10, " 10 ")]))
    titles = [
        [[f"2026年云川市少儿围棋定段赛 {group} 第{written}轮对阵表"]],
        [[f"“云川杯”围棋赛（{group}）第{written}轮"], []],
        [["云川市围棋赛"], [f"组别：{group}", "", f"第{written}轮", "", "第1页"]],
    ]
    top = random.choice(titles)
    page = draw(st.integers(1, 12))
    rows = []
    for start in range(0, len(body), page):
        rows += [*top, *header, *body[start : start + page], *random.choice([[], [[]]])]
        rows += random.choice([[], [["裁判长：", "王青", "", "编排长：", "", "时间：2026-10-03 10:42"]]])
    if draw(st.booleans()):
        rows = [[f" {cell} ".translate(FULL_WIDTH) for cell in row] for row in rows]
    if draw(st.booleans()):
        rows = [[], *(["", *row] for row in rows)]
    table = {"kind": "pairings", "group": group, "round": number, "colours_known": has_results}
    return rows, table | {"games": games, "warnings": []}


@settings(max_examples=250)
@given(sheets(), st.sampled_from(list(sheet_files.WRITERS)))
def test_any_layout_in_any_format_gives_the_same_games(sheet, writer):
    rows, expected = sheet
    assert [table.printed() for table in read_file(sheet_files.WRITERS[writer](rows), "a.xls")] == [expected]


@settings(max_examples=150)
@given(sheets(plain=True))
def test_text_pasted_with_spaces_gives_the_same_games(sheet):
    rows, expected = sheet
    assert [table.printed() for table in read_file(sheet_files.spaced(rows), "a.txt")] == [expected]


@given(sheets(plain=True), st.data())
def test_a_damaged_cell_never_loses_a_game_in_silence(sheet, data):
    rows = [list(map(str, row)) for row in sheet[0]]
    [clean] = read_grids([Grid("a", rows)], "a")
    game = data.draw(st.sampled_from(clean.games))
    row, column = data.draw(st.sampled_from([*game.black.cells.values(), *game.cells.values()]))
    rows[row][column] = data.draw(st.sampled_from(["", "?", "#N/A", "第2轮", "3 4", "裁判", "合计"]))
    [table] = read_grids([Grid("a", rows)], "a")
    assert game.row in [each.row for each in table.games] + table.unread_rows
    assert all(any(f"第{row}行" in warning for warning in table.warnings) for row in table.unread_rows)


CELLS = [
    "",
    "1",
    "2",
    "0",
    ":",
    "2:0",
    "*2",
    "吴明",
    "轮空",
    "黑方",
    "白方",
    "对手",
    "名次",
    "第1轮",
    "得分",
    "组别",
]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(CELLS + [words[0] for words in HEADINGS.values()]), max_size=8)))
def test_any_grid_is_read_or_refused_with_a_reason(rows):
    try:
        tables = read_grids([Grid("a", rows)], "a")
    except NoTable as refusal:
        tables = str(refusal).partition("：")[2].rstrip("。")
    assert tables


@given(sheets(), st.sampled_from(list(sheet_files.WRITERS)), st.floats(0, 1), st.binary(max_size=8))
def test_a_damaged_file_never_crashes_the_reader(sheet, writer, place, noise):
    content = sheet_files.WRITERS[writer](sheet[0])
    cut = int(place * len(content))
    for damaged in (content[:cut], content[:cut] + noise + content[cut + len(noise) :]):
        with suppress(ShoutanError):
            assert read_file(damaged, "a.xls")


@given(
    st.lists(st.one_of(names, st.just("瀃宰栧①★")), max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "gb18030", "utf-16"]),
)
def test_even_a_short_text_is_decoded_rightly(players, encoding):
    text = "\n".join(["编号,姓名", *(f"{number},{name}" for number, name in enumerate(players))])
    assert decode_text(text.encode(encoding)) == text


def test_a_repeated_title_with_a_spaced_round_is_not_taken_for_a_game():
    page = "围棋赛（无级组）第 10 轮\n台号 选手 单位 号码 结果 选手 单位 号码\n{} 吴乐 个人 {} 罗雨 个人 {}\n"
    [table] = read_file((page.format(1, 1, 2) + page.format(2, 3, 4)).encode(), "a.txt")
    assert (table.round, len(table.games), table.warnings) == (10, 2, [])
