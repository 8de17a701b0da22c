"""Simulated photos of pairing sheets, read by Shoutan and by stock RapidOCR.

By default it measures speed and memory. `--accuracy` scores a seeded set, which takes minutes with `--stock`.
"""

import argparse
import asyncio
import os
import statistics
import sys
import time
from collections import Counter
from contextlib import suppress

import psutil

from benchmarks.harness import guest, launched, median_ms, print_table
from shoutan_common.errors import InvalidInput
from shoutan_extract.photos import read_alone
from shoutan_extract.photos.roster import Known, Roster
from shoutan_extract.sheets.tables import Pairings
from shoutan_ocr.local import read_table
from shoutan_testing.drawn import DAMAGE, FONTS, draw
from shoutan_testing.drawn.sheets import NO_FONTS

# The reader was tuned on the first seed, and never on the second. Whoever tunes on that must replace it.
SEEDS = ("tuning", "untouched")
MODES = ("Simulated, roster known", "Simulated, no roster")


def stock_rapidocr():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error"})


def score(drawn):
    truth, seats = drawn.truth, true_seats(drawn)
    tally = Counter(sheets=1, seats=len(seats))
    with suppress(InvalidInput):  # A refused sheet has no seat right.
        reading = read_table(drawn.content)
        tally["found"] = found(truth, (cell.text for row in reading.rows for cell in row))
        for mode, rosters in zip(MODES, ([roster_before(truth)], []), strict=True):
            tables, review = read_alone(reading, "a.jpg", rosters)
            read = read_seats(tables)
            tally[mode, "right"] = len(seats & read)
            if not review.cells:
                tally[mode, "published"], tally[mode, "silent"] = 1, max(len(seats - read), len(read - seats))
    return tally


def roster_before(truth):
    """The last round's results are not known, so each player may have gained 0, 1 or 2 points."""
    known = [
        Known(seat.number, seat.name, seat.team, frozenset(seat.earlier_points + gain for gain in (0, 1, 2)))
        for seat in truth.seats
    ]
    return Roster(known, frozenset(range(1, truth.number)), truth.group)


def true_seats(drawn):
    """A seat is right if its group, round, board, side, number, name, team and points all are."""
    return {
        (drawn.truth.group, drawn.truth.number, board, side, seat.number, seat.name)
        + ((None, None) if drawn.layout == "short" else (seat.team, seat.points))
        for board, *pair in drawn.truth.games
        for side, seat in enumerate(pair)
        if seat
    }


def read_seats(tables):
    return {
        (table.group, table.round, game.board, side, seat.number, seat.name, seat.team, seat.prior_points)
        for table in tables
        if isinstance(table, Pairings)
        for game in table.games
        for side, seat in enumerate((game.black, game.white))
        if seat
    }


def found(truth, texts):
    """Stock RapidOCR makes no table, so a seat counts if its name and number occur anywhere."""
    text = "".join("|".join(texts).split())
    return sum(seat.name in text and seat.number in text for seat in truth.seats)


def accuracy(seeds, count, stock):
    tallies = {name: Counter() for name in (*seeds, *DAMAGE, "all")}
    for seed in seeds:
        for index in range(count // len(seeds)):
            tally = score(drawn := draw(f"{seed}-{index}"))
            if stock:
                tally["stock"] = found(drawn.truth, stock(drawn.content).txts or ())
            for name in (seed, drawn.damage, "all"):
                tallies[name].update(tally)
            right = f"{tally[MODES[0], 'right']} of {tally['seats']} seats right"
            print(f"{seed}-{index}, {drawn.damage}: {right}", file=sys.stderr)
    report({name: tally for name, tally in tallies.items() if tally}, stock)


def report(tallies, stock):
    def share(tally, key):
        return f"{tally[key] / tally['seats']:.2%}"

    for mode in MODES:
        header = mode, "Sheets", "Seats", "Seats right", "Wrong seats published", "Sheets needing no review"
        rows = [
            (
                name,
                t["sheets"],
                t["seats"],
                share(t, (mode, "right")),
                t[mode, "silent"],
                t[mode, "published"],
            )
            for name, t in tallies.items()
        ]
        print_table(header, rows)
        print()
    if stock:
        rows = [(name, share(t, "found"), share(t, "stock")) for name, t in tallies.items()]
        print_table(("Seats found anywhere", "Shoutan, before mending", "Stock RapidOCR"), rows)


def median_seconds(read, content):
    """On the clock and of the CPU, after a first run that loads the models."""
    samples = []
    for _ in range(4):
        clock, cpu = time.perf_counter(), time.process_time()
        read(content)
        samples.append((time.perf_counter() - clock, time.process_time() - cpu))
    return [statistics.median(column) for column in zip(*samples[1:], strict=True)]


async def in_service(photo):
    async with launched("--demo") as (launch, admin):
        parent = await guest(launch)
        worker = next(p for p in psutil.Process().children(recursive=True) if p.cmdline()[-1:] == ["ocr"])
        idle = peak = worker.memory_info().rss
        conversation = await parent.open_conversation((await parent.ok("GET", "/api/tournaments"))[0]["id"])

        async def ask():
            await parent.ask(conversation, "谁排第一？")

        quiet, busy = await median_ms(ask), []
        events = [await admin.create_tournament() for _ in range(4)]
        uploads = asyncio.gather(*(admin.upload(event, ("photo.jpg", photo)) for event in events))
        while not uploads.done():
            busy.append(await median_ms(ask, times=1))
            peak = max(peak, worker.memory_info().rss)
            await asyncio.sleep(0.05)
        assert all(upload["status"] != "failed" for upload in await uploads)
        await parent.aclose()
    return [
        ("OCR worker, idle / peak", f"{idle >> 20} / {peak >> 20} MB"),
        (
            "A chat answer with no model, quiet / beside photos",
            f"{quiet:.0f} / {statistics.median(busy):.0f} ms",
        ),
    ]


def speed():
    photo = draw("speed", boards=30, layout="two-level", ruling="grid", damage="good photo").content
    ours = median_seconds(lambda content: read_alone(read_table(content), "a.jpg"), photo)
    stock = median_seconds(stock_rapidocr(), photo)
    rows = [
        ("A simulated 30-board photo, clock / CPU", "{:.2f} / {:.2f} s".format(*ours)),
        ("Stock RapidOCR, clock / CPU", "{:.2f} / {:.2f} s".format(*stock)),
        ("Share of stock's time, clock / CPU", f"{ours[0] / stock[0]:.0%} / {ours[1] / stock[1]:.0%}"),
    ]
    print_table(("Measure", "Result"), rows + asyncio.run(in_service(photo)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accuracy", action="store_true")
    parser.add_argument("--stock", action="store_true", help="also score stock RapidOCR")
    parser.add_argument("--count", type=int, default=60, help="pictures in all, shared between the seeds")
    parser.add_argument("--seeds", nargs="+", default=SEEDS)
    options = parser.parse_args()
    if not FONTS:
        sys.exit(NO_FONTS)
    if options.accuracy:
        accuracy(options.seeds, options.count, stock_rapidocr() if options.stock else None)
    else:
        speed()
