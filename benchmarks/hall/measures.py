"""One system's row of the table. It takes minutes, so each step is told on stderr."""

import asyncio
import statistics
import sys

import asyncpg

from benchmarks.hall.crowd import crowd
from benchmarks.harness import cpu_meter

PATIENCE_SECONDS = 1.5
BURST = 100
COLUMNS = [
    "First card (ms)",
    "First word (ms)",
    "The same in a burst",
    "Model calls",
    "Prompt tokens",
    "CPU a turn (ms)",
    "Streams held",
]


async def measure(system, questions, model, capacity=True):
    await crowd(await system.seats(50), questions, 50, 1, spread=1)  # Warms every process.
    alone = await crowd(await system.seats(15), questions, 15, 1, spread=3)

    seats = await system.seats(BURST)
    await outdate_caches(system.launch)
    burst = await crowd(seats, questions, BURST, 1, spread=1)

    seats = await system.seats(200)
    await model.post("/totals")
    used = cpu_meter(system.processes)
    seen = await crowd(seats, questions, 50, 4)
    await asyncio.sleep(0.6)  # For billing to finish.
    cpu, totals = used(), await model.ok("POST", "/totals")
    assert all(each.whole for each in alone + burst + seen), "an answer did not arrive whole"

    row = [
        *waits(alone),
        " / ".join(filter(None, waits(burst))),
        totals["calls"] / len(seen),
        totals["prompt_tokens"] // len(seen),
        round(cpu / len(seen) * 1_000, 1),
    ]
    print(system.name, row, file=sys.stderr)
    return [*row, await most_streams(system, questions) if capacity else ""]


async def outdate_caches(launch):
    """As the posting of a round does, in every group at once."""
    database = await asyncpg.connect(launch.addresses["SHOUTAN_DATABASE_URL"])
    for table in ("groups", "tournaments"):
        await database.execute(f"UPDATE {table} SET revision = revision + 1")
    await database.close()


def waits(seen):
    """The median milliseconds to the first card and to the first word."""
    cards, words = [each.first_card for each in seen if each.first_card], [each.first_word for each in seen]
    return [f"{statistics.median(times) * 1_000:.0f}" if times else "" for times in (cards, words)]


async def most_streams(system, questions):
    """Double until the first word's p95 passes the limit, then halve the gap three times."""
    held, failed = 0, 200
    while await holds(system, questions, failed):
        held, failed = failed, failed * 2
    for _ in range(3):
        middle = (held + failed) // 2
        held, failed = (middle, failed) if await holds(system, questions, middle) else (held, middle)
    return held


async def holds(system, questions, streams):
    seen = await crowd(await system.seats(streams * 2), questions, streams, 2)
    at_full_load = seen[1::2]  # Each parent's first turn begins while the crowd is still arriving.
    p95 = sorted(each.first_word for each in at_full_load)[int(streams * 0.95)]
    print(f"{system.name}: {streams} streams, p95 {p95:.2f} s", file=sys.stderr)
    return p95 < PATIENCE_SECONDS and all(each.whole for each in seen)
