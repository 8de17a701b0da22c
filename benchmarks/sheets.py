"""Reading a pairing sheet: against openpyxl's load, at ten times the size, and in tokens."""

import asyncio
import io
import time
import tracemalloc

import openpyxl

from benchmarks.harness import launched, print_table
from shoutan_extract.sheets import read_file
from shoutan_testing.model import ScriptedModel, submit
from shoutan_testing.sheet_files import saved, xlsx

SIZES = (500, 5_000)
SIDE = ["编号", "团队", "姓名", "上轮积分"]
KNOWN = [["台号", "黑方", "", "", "", "成绩", "白方", "", "", ""], ["", *SIDE, "", *SIDE]]
UNKNOWN = [["位置", "红签", "红队", "红将", "红前", "战况", "蓝签", "蓝队", "蓝将", "蓝前"]]
MEANINGS = ["number", "team", "name", "prior_points"]


def rows(boards, header=KNOWN, round_number=3):
    def seat(number):
        name = "吴高罗董周"[number % 5] + chr(0x5A00 + number // 100) + chr(0x6600 + number % 100)
        return [number, f"第{number % 40}棋院", name, 0]

    games = [[board, *seat(2 * board - 1), "2:0", *seat(2 * board)] for board in range(1, boards + 1)]
    return [[f"定段组 第{round_number}轮对阵表"], *header, *games]


def workbook(boards):
    book = openpyxl.Workbook()
    for row in rows(boards):
        book.active.append(row)
    return saved(book)


def read(content):
    [table] = read_file(content, "对阵.xlsx")
    assert table.games
    assert not table.warnings


def load(content):
    openpyxl.load_workbook(io.BytesIO(content))


def best_ms(action, content, times=9):
    samples = []
    for _ in range(times):
        started = time.process_time()
        action(content)
        samples.append(time.process_time() - started)
    return min(samples) * 1_000


def peak_mb(action, content):
    """Python's own allocations, so not calamine's copy of the cells."""
    tracemalloc.start()
    action(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def compare():
    files = [workbook(boards) for boards in SIZES]
    lines = []
    for label, action in (("Read and checked", read), ("openpyxl's load alone", load)):
        for unit, measure in (("CPU ms, best of 9", best_ms), ("peak MB", peak_mb)):
            small, large = (measure(action, content) for content in files)
            lines.append([f"{label}, {unit}", f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}"])
    print_table(["", *(f"{boards:,} boards" for boards in SIZES), "Ratio"], lines)


async def count_calls():
    sided = [*((m, "black") for m in MEANINGS), ("result", None), *((m, "white") for m in MEANINGS)]
    columns = [
        {"column": n, "meaning": m, "side": s} for n, (m, s) in enumerate([("board", None), *sided], 1)
    ]
    lines = []
    with ScriptedModel().running() as model:
        model.respond = lambda _: submit({"verdict": "columns", "header_rows": [2], "columns": columns})
        async with launched(**model.settings) as (_, admin):
            for label, header in (("Known", KNOWN), ("Unknown", UNKNOWN), ("The same again", UNKNOWN)):
                before = len(model.requests)
                state = await admin.upload(
                    await admin.create_tournament(), ("对阵.xlsx", xlsx(rows(500, header, 1)))
                )
                assert state["status"] == "done", state
                lines.append([label, len(model.requests) - before])
    print_table(["Layout, 500 boards", "Model calls"], lines)


if __name__ == "__main__":
    compare()
    print()
    asyncio.run(count_calls())
