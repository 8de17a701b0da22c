"""How fast a 500-player group's pages are served, and what 2,000 open pages cost a gateway."""

import asyncio
import itertools
import resource
import time
from contextlib import AsyncExitStack

import aiohttp
import psutil

from benchmarks.harness import cpu_seconds, launched, median_ms, print_table
from shoutan_testing.played import Played, sheet_file

PLAYERS, ROUNDS, OPEN_PAGES, IDLE_SECONDS = 500, 7, 2_000, 21
PAGES = {"standings": "", "pairings": "/pairings", "crosstable": "/crosstable", "child": "/players/250"}


async def time_pages(session, tournament):
    fresh = itertools.count()  # A new address misses the cache of finished pages.

    async def fetch(path):
        async with session.get(f"/t/{tournament}{path}") as response:
            return len(await response.read())

    for name, page in PAGES.items():
        path = f"{page}?group=A组"
        size = await fetch(path)
        rendered = await median_ms(lambda path=path: fetch(f"{path}&n={next(fresh)}"))
        repeated = await median_ms(lambda path=path: fetch(path))
        yield name, f"{rendered:.1f}", f"{repeated:.1f}", size // 1024


async def next_version(stream, seen=None):
    while (version := (await stream.content.readuntil(b"\n\n")).partition(b",")[0]) == seen:
        pass
    return version


async def time_open_pages(session, gateway, tournament, publish):
    memory = gateway.memory_info().rss
    async with AsyncExitStack() as stack:
        path = f"/api/tournaments/{tournament}/changes"
        streams = [await stack.enter_async_context(session.get(path)) for _ in range(OPEN_PAGES)]
        versions = [await next_version(stream) for stream in streams]
        yield "memory for each open page, KB", (gateway.memory_info().rss - memory) // 1024 // OPEN_PAGES

        cpu = cpu_seconds([gateway])
        await asyncio.sleep(IDLE_SECONDS)
        share = (cpu_seconds([gateway]) - cpu) / IDLE_SECONDS
        yield "CPU while nothing changes, % of a core", round(share * 100, 1)

        async def told_at(stream, seen):
            await next_version(stream, seen)
            return time.perf_counter()

        started = time.perf_counter()
        _, *told = await asyncio.gather(publish(), *map(told_at, streams, versions))
        yield "from an upload to the first page told, ms", round((min(told) - started) * 1_000)
        yield "from the first page told to the last, ms", round((max(told) - min(told)) * 1_000)


async def main():
    resource.setrlimit(resource.RLIMIT_NOFILE, (4_096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    *posted, last = map(sheet_file, Played.at_random(1, PLAYERS, ROUNDS).sheets())
    async with launched() as (launch, admin):
        tournament = await admin.create_tournament()
        for sheet in posted:
            assert (await admin.upload(tournament, sheet))["status"] == "done"
        children = psutil.Process(launch.process.pid).children()
        gateway = next(child for child in children if child.cmdline()[-1] == "gateway")
        unlimited = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(launch.url, connector=unlimited, raise_for_status=True) as session:
            rows = [row async for row in time_pages(session, tournament)]
            print_table([f"Page, {PLAYERS} players", "Rendered, ms", "Repeated, ms", "KB"], rows)
            print()
            figures = time_open_pages(session, gateway, tournament, lambda: admin.upload(tournament, last))
            print_table([f"{OPEN_PAGES:,} open pages", "Figure"], [row async for row in figures])


if __name__ == "__main__":
    asyncio.run(main())
