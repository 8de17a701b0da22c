import re
from uuid import uuid4

import pytest

from shoutan_common.llm.errors import InvalidSubmission
from shoutan_common.runtime import open_runtime
from shoutan_extract.pairing_agent import read_tables
from shoutan_extract.sheets import Grid, NoTable, load_grids
from shoutan_testing.model import Refuse, Say, submit

TOURNAMENT = uuid4()
KNOWN = "台号,编号,姓名,编号,姓名\n1,7,吴明,8,高雨"
STRANGE = "位置,红签,红队员,蓝签,蓝队员,战况\n1,7,吴明,8,高雨,2:0\n2,1,罗阳,2,董熙,"
MEANINGS = [("board", None), ("number", "black"), ("name", "black"), ("number", "white"), ("name", "white")]
PROSE = "A组第2轮\n第1台由7号吴明迎战8号高雨\n9号罗阳本轮轮空"
IRREGULAR = submit({"verdict": "irregular"})


@pytest.fixture
async def read(settings, model):
    async with open_runtime(type(settings)(**dict(settings) | model.settings)) as runtime:

        async def read(text, tournament=TOURNAMENT):
            grids = load_grids(text.encode(), "a.txt") if isinstance(text, str) else text
            return await read_tables(runtime, grids, "a.txt", tournament)

        yield read


def layout(meanings=(*MEANINGS, ("result", None)), **fields):
    columns = [
        {"column": n, "meaning": meaning, "side": side} for n, (meaning, side) in enumerate(meanings, 1)
    ]
    return submit({"verdict": "columns", "header_rows": [1], "columns": columns} | fields)


def game(row, board, black, white=None):
    seats = [seat and {"number": seat[0], "name": seat[1]} for seat in (black, white)]
    return {"rows": [row], "board": board, "black": seats[0], "white": seats[1]}


def prose_games(first=None, other_rows=(1,)):
    games = [first or game(2, 1, (7, "吴明"), (8, "高雨")), game(3, None, (9, "罗阳"))]
    return submit({"games": games, "other_rows": other_rows})


def pairs(table):
    return [(game.black.name, game.white and game.white.name, game.result) for game in table.games]


async def test_a_known_layout_and_a_page_of_notes_cost_nothing(read, model):
    [table] = await read([*load_grids(KNOWN.encode(), "a"), Grid("须知", [["请勿迟到"], ["保持安静"]])])
    assert (pairs(table), model.requests) == ([("吴明", "高雨", "unknown")], [])


async def test_a_layout_is_explained_once_and_then_remembered(read, model):
    model.script(layout(header_rows=[2]))
    [table] = await read(f"A组第1轮\n{STRANGE}")
    assert pairs(table) == [("吴明", "高雨", "black_win"), ("罗阳", "董熙", "unknown")]
    assert (table.group, table.round, table.colours_known, table.warnings) == ("A组", 1, False, [])

    header = STRANGE.partition("\n")[0]
    [table] = await read(
        f"云川杯\nB组第2轮\n{header}\n1,3,周轩,4,蔡博,0:2\n{header}\n2,5,李梓,,轮空,", uuid4()
    )
    assert pairs(table) == [("周轩", "蔡博", "white_win"), ("李梓", None, "bye")]
    assert (table.group, table.round, len(model.requests)) == ("B组", 2, 1)


async def test_a_layout_without_a_header_is_remembered_only_within_its_tournament(read, model):
    body = STRANGE.partition("\n")[2]
    model.script(layout(header_rows=[]), layout(header_rows=[]))
    calls = []
    for text, tournament in [(body, TOURNAMENT), (body.replace("2:0", "0:2"), TOURNAMENT), (body, uuid4())]:
        [table] = await read(text, tournament)
        calls.append((len(table.games), len(model.requests)))
    assert calls == [(2, 1), (2, 1), (2, 2)]


async def test_a_layout_that_the_rows_contradict_is_sent_back_and_never_remembered(read, model):
    wrong = layout([MEANINGS[0], MEANINGS[2], MEANINGS[1], *MEANINGS[3:]])
    model.script(wrong, wrong, layout(colours_known=True))
    with pytest.raises(InvalidSubmission):
        await read(STRANGE)
    assert "读不懂编号“" in model.requests[1]["messages"][-1]["content"]
    [table] = await read(STRANGE)
    assert (len(table.games), table.colours_known, len(model.requests)) == (2, True, 3)


async def test_without_a_model_the_reason_is_given(runtime):
    with pytest.raises(NoTable, match="没有配置"):
        await read_tables(runtime, load_grids(STRANGE.encode(), "a"), "a", TOURNAMENT)


async def test_the_model_may_say_that_it_is_no_pairing_sheet(read, model):
    model.script(submit({"verdict": "not_pairings"}))
    with pytest.raises(NoTable, match="不是对阵表"):
        await read("菜名,价格\n豆腐,8")


async def test_a_failing_model_does_not_hold_up_the_sheets_that_code_read(read, model):
    model.script(Refuse(401))
    [table] = await read([*load_grids(KNOWN.encode(), "A组"), *load_grids(STRANGE.encode(), "B组")])
    assert re.match("没有读取“B组”.*密钥无效", table.warnings[0])


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        (prose_games(game(2, 1, (7, "吴鸣"), (8, "高雨"))), "'吴鸣' is not written"),
        (prose_games(game(2, 1, (7, "吴明"), (9, "高雨"))), "'9' is not written"),
        (prose_games(other_rows=[]), "rows [1] are in neither"),
    ],
)
async def test_submitted_games_are_held_to_the_source(read, model, wrong, complaint):
    model.script(IRREGULAR, wrong, prose_games())
    [table] = await read(PROSE)
    assert complaint in model.requests[2]["messages"][-1]["content"]
    assert pairs(table) == [("吴明", "高雨", "unknown"), ("罗阳", None, "bye")]
    assert (table.group, table.round, table.unread_rows) == ("A组", 2, [])


async def test_a_game_that_the_model_passes_by_is_reported(read, model):
    model.script(IRREGULAR, submit({"games": [game(2, 1, (7, "吴明"), (8, "高雨"))], "other_rows": [1, 3]}))
    [table] = await read(PROSE)
    assert table.unread_rows == [3]
    assert "第3行：“9号罗阳本轮轮空”" in table.warnings[-1]


def copy_page(body):
    """Play a model that looks at the sheet, reads its page and submits it."""
    messages = body["messages"]
    first = int(re.search(r"\d+", messages[1]["content"])[0])
    if messages[-1]["role"] == "user":
        return Say(calls=[("excel_sheet_info", {}), ("read_excel_rows", {"first_row": first})])
    found = re.findall(r"(\d+): 第(\d+)台由(\d+)号吴明迎战(\d+)号高雨", messages[-1]["content"])
    games = [
        game(int(row), int(board), (black, "吴明"), (white, "高雨")) for row, board, black, white in found
    ]
    return submit({"games": games, "other_rows": []}) if games else Say("done")


@pytest.mark.parametrize(("boards", "before"), [(350, []), (120, [Say("{", finish="length")])])
async def test_what_does_not_fit_the_output_cap_is_read_page_by_page(read, model, boards, before):
    model.script(IRREGULAR, *before)
    model.respond = copy_page
    [table] = await read("\n".join(f"第{n}台由{n}号吴明迎战{n + 500}号高雨" for n in range(1, boards + 1)))
    assert [(g.board, g.white.number) for g in table.games] == [
        (n, str(n + 500)) for n in range(1, boards + 1)
    ]
    assert len(model.requests) == 1 + len(before) + 3 * -(-boards // 100)
