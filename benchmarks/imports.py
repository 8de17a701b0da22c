"""A 500-board sheet, from the start of its upload until a parent's question is answered from it."""

import asyncio
import io
import statistics
import time

from openpyxl import Workbook

from benchmarks.harness import guest, launched, print_table
from shoutan_testing.played import Played, sheet_rows

BOARDS, ROUNDS, EVENTS = 500, 9, 5
SHOWN = (1, 2, 5, 9)


def workbook(sheet):
    book, file = Workbook(), io.BytesIO()
    for row in sheet_rows(sheet):
        book.active.append(row)
    book.save(file)
    return f"round{sheet.round}.xlsx", file.getvalue()


async def time_round(admin, parent, tournament, conversation, sheet, file):
    player = sheet.pairings[-1].black
    started = time.perf_counter()
    upload = await admin.ok(
        "POST", "/api/admin/imports", files={"file": file}, data={"tournament_id": tournament}
    )
    path = f"/api/admin/imports/{upload['id']}"
    while (status := (await admin.ok("GET", path))["status"]) in ("queued", "running"):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    stored = time.perf_counter()
    answer = await parent.ask(conversation, f"{player.name}下一轮对谁")
    answered = time.perf_counter()
    assert status == "done"
    assert f"第{sheet.round}轮" in answer.text, answer.text
    return (stored - started) * 1_000, (answered - started) * 1_000


async def main():
    sheets = Played.at_random(seed=1, players=2 * BOARDS, rounds=ROUNDS).sheets()
    files = [workbook(sheet) for sheet in sheets]
    times = {sheet.round: [] for sheet in sheets}
    async with launched() as (launch, admin):
        parent = await guest(launch)
        for _ in range(EVENTS):
            tournament = await admin.create_tournament()
            conversation = await parent.open_conversation(tournament)
            for sheet, file in zip(sheets, files, strict=True):
                times[sheet.round].append(
                    await time_round(admin, parent, tournament, conversation, sheet, file)
                )
        await parent.aclose()

    print_table(
        [f"{BOARDS} boards, median of {EVENTS}", "Upload to answerable (ms)", "Upload to first answer (ms)"],
        [
            [
                f"Round {number}",
                *(round(statistics.median(each)) for each in zip(*times[number], strict=True)),
            ]
            for number in SHOWN
        ],
    )


if __name__ == "__main__":
    asyncio.run(main())
