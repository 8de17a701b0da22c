"""Start-up, memory, and each interface on inputs larger than any that it was built with."""

import asyncio
import time
from contextlib import aclosing
from functools import partial

import aiohttp
import asyncpg
import psutil
import uvloop

from benchmarks.harness import guest, launched, median_ms, print_table
from shoutan_testing.played import Played, sheet_file


async def seconds(action):
    began = time.perf_counter()
    await action
    return f"{time.perf_counter() - began:.2f} s"


async def ms(action):
    return f"{await median_ms(action, 11):.1f} ms"


async def starting(launch):
    launch.stop()
    yield "Second start, until ready", await seconds(asyncio.to_thread(launch.up, "--demo"))
    await asyncio.sleep(3)
    memory = [each.memory_full_info() for each in (psutil.Process(launch.process.pid), *launch.descendants())]
    pss, rss = (sum(getattr(each, kind) for each in memory) >> 20 for kind in ("pss", "rss"))
    yield "Idle memory, every process", f"{pss} MB (PSS); {rss} MB counting shared pages in each process"
    yield "`shoutan --help`", await seconds(asyncio.to_thread(launch.run, "--help"))
    yield "`shoutan ask`", await seconds(asyncio.to_thread(launch.run, "ask", "林知远下一轮对谁"))


async def reads_a_second(url, duration=3):
    async def reader():
        nonlocal count
        while time.perf_counter() < end:
            async with http.get(url) as response:
                await response.read()
                count += response.status == 200

    async with aiohttp.ClientSession() as http:
        count, end = 0, time.perf_counter() + duration
        await asyncio.gather(*(reader() for _ in range(32)))
    return f"{count // duration} a second"


async def reading(launch, admin):
    demo = (await admin.ok("GET", "/api/tournaments"))[0]["id"]
    yield (
        "Standings as JSON, 32 readers",
        await reads_a_second(f"{launch.url}/api/tournaments/{demo}/standings?group=定段组"),
    )
    yield "A group's page, 32 readers", await reads_a_second(f"{launch.url}/t/{demo}?group=定段组")

    async with aclosing(await guest(launch)) as parent:
        conversation = await parent.open_conversation(demo)
        ask = partial(parent.ask, conversation, "林知远下一轮对谁")
        yield "A whole turn with no model, early in a conversation", await ms(ask)
        for _ in range(189):
            await ask()
        yield "The same after 200 turns", await ms(ask)


async def large_group(launch, admin):
    tournament = await admin.create_tournament()
    *earlier, last = map(sheet_file, Played.at_random(11, players=2_000, rounds=7).sheets())
    for sheet in earlier:
        await admin.upload(tournament, sheet)
    yield "2,000 players: importing round 7", await seconds(admin.upload(tournament, last))
    async with aclosing(await guest(launch)) as parent:
        ask = partial(parent.ask, await parent.open_conversation(tournament), "棋童1234下一轮对谁")
        yield "2,000 players: the first question after it", await seconds(ask())
        yield "2,000 players: later questions", await ms(ask)
        base = f"/api/tournaments/{tournament}"
        yield "2,000 players: standings", await ms(partial(parent.get, f"{base}/standings"))
        yield "2,000 players: Excel export", await seconds(parent.get(f"{base}/export.xlsx"))


async def large_tables(launch, admin):
    database = await asyncpg.connect(launch.addresses["SHOUTAN_DATABASE_URL"])
    async with aclosing(await guest(launch)) as parent:
        user = (await parent.ok("GET", "/api/wallet"))["user_id"]
        await database.execute(f"""
            INSERT INTO tournaments (id, name, published, registration_until_full, revision, created_at)
            SELECT gen_random_uuid(), '第' || n || '届', true, false, 0, now()
            FROM generate_series(1, 1000) n;
            INSERT INTO ledger (id, user_id, kind, amount, shortfall, note, created_at)
            SELECT gen_random_uuid(), '{user}', 'grant', 0, 0, '', now() + n * interval '1 microsecond'
            FROM generate_series(1, 1000000) n;
            ANALYZE
        """)
        await database.close()
        yield "1,000 tournaments: a search", await ms(partial(parent.ok, "GET", "/api/tournaments?q=第77"))
        yield "1,000 tournaments: the home page", await ms(partial(parent.get, "/"))
        yield (
            "A million ledger rows in one wallet: its statement",
            await ms(partial(parent.ok, "GET", "/api/wallet")),
        )


async def batch(launch, admin):
    folder = launch.home / "batch"
    folder.mkdir()
    for group in range(200):
        for sheet in Played.at_random(group, players=24, rounds=5).sheets():
            name, content = sheet_file(sheet, f"A{group}组")
            (folder / f"{group}-{name}").write_bytes(
                content.replace("棋童".encode(), f"棋童{group}之".encode())
            )

    def run():
        result = launch.run("import", folder, "-t", "批量", "--create")
        assert result.returncode == 0, result.stdout[-500:] + result.stderr

    yield "`shoutan import` of 1,000 files", await seconds(asyncio.to_thread(run))


async def main():
    async with launched("--demo") as (launch, admin):
        rows = [row async for row in starting(launch)]
        for part in (reading, large_group, batch, large_tables):
            rows += [row async for row in part(launch, admin)]
    print_table(["What", "Measured"], rows)


if __name__ == "__main__":
    uvloop.run(main())
