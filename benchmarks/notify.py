"""From the upload of a round to the last of its followers' messages, with a stand-in for WeChat."""

import asyncio
import time

from benchmarks.harness import launched, print_table
from shoutan_testing.client import eventually
from shoutan_testing.followers import KEYS, TEMPLATE, log_in, round_sheet, tap
from shoutan_testing.wechat import FakeWeChat

FOLLOWERS, PLAYERS, ROUNDS = 2_000, 500, 3


def pairings(number):
    half = PLAYERS // 2
    return round_sheet(number, *((n + 1, half + (n + number) % half + 1) for n in range(half)))


async def measure(wechat):
    wechat.templates[TEMPLATE] = KEYS
    settings = {name.removeprefix("SHOUTAN_"): value for name, value in wechat.environment.items()}
    async with launched(wechat_template_id=TEMPLATE, **settings) as (_, admin):
        tournament = await admin.create_tournament()
        await admin.upload(tournament, pairings(1))
        parents = iter(range(FOLLOWERS))

        async def subscribe():
            for parent in parents:
                openid = f"parent{parent}"
                headers = await log_in(admin, wechat, openid)
                for _ in range(ROUNDS - 1):
                    await tap(admin, wechat, openid, headers, tournament, parent % PLAYERS + 1)

        await asyncio.gather(*(subscribe() for _ in range(8)))
        for number in range(2, ROUNDS + 1):
            wechat.sent.clear()
            started = time.perf_counter()
            await admin.upload(tournament, pairings(number))
            await eventually(lambda: wechat.sent)
            first = time.perf_counter() - started
            await eventually(lambda: len(wechat.sent) >= FOLLOWERS, 60)
            last = time.perf_counter() - started
            reached = {message["touser"] for message in wechat.sent}
            yield number, len(wechat.sent), len(reached), f"{first:.2f}", f"{last:.2f}"


async def main():
    with FakeWeChat().running() as wechat:
        rows = [row async for row in measure(wechat)]
    print_table(["Round", "Messages", "Followers reached", "First (s)", "Last (s)"], rows)


if __name__ == "__main__":
    asyncio.run(main())
