"""`python -m benchmarks.hall [SYSTEM...]`, where a system is shoutan, wechat or a peer."""

import csv
import json
import random
import resource
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import uvloop

from benchmarks.hall.measures import COLUMNS, measure
from benchmarks.hall.model import LOOK_IT_UP, WORD, pet_name
from benchmarks.hall.systems import PEERS, Shoutan, child, peer
from benchmarks.harness import guest, launched, print_table
from shoutan.demo import SHEETS
from shoutan_common.net import free_port
from shoutan_testing.client import Client
from shoutan_testing.wechat import FakeWeChat


def opponents():
    """From each demo group's latest sheet, for players whose name is theirs alone."""
    latest = {sheet.name.partition("-round")[0]: sheet for sheet in sorted(SHEETS.iterdir())}
    games = [(row[3], row[8]) for sheet in latest.values() for row in list(csv.reader(sheet.open()))[3:]]
    seen = Counter(name for game in games for name in game)
    pairs = [pair for game in games if "轮空" not in game for pair in (game, game[::-1])]
    return {name: other for name, other in pairs if seen[name] == 1 and other not in name}


async def open_hall(admin):
    """Gives moderation 5,000 words to look for, some beginning with the model's. Returns the tournament."""
    rng = random.Random(0)
    characters = [WORD, *map(chr, range(0x4E00, 0x5600))]
    words = ["".join(rng.sample(characters, 4)) for _ in range(5_000)]
    await admin.ok("PUT", "/api/admin/words", json={"risky": words[:4_000], "review": words[4_000:]})
    return (await admin.ok("GET", "/api/tournaments"))[0]["id"]


async def compare(names, questions, model, settings):
    rows = {}
    async with launched("--demo", **settings) as (launch, admin):
        tournament = await open_hall(admin)
        if "shoutan" in names:
            ours = Shoutan(launch, tournament)
            rows["Shoutan"] = await measure(ours, questions, model)
            unknown = [f"{pet_name(name)}下一轮对谁" for name in opponents()]
            rows["Shoutan, needing a tool call"] = await measure(ours, unknown, model)
            insisting = [question + LOOK_IT_UP for question in questions]
            rows["Shoutan, with a needless tool call"] = await measure(ours, insisting, model, capacity=False)
        for name in [name for name in names if name in PEERS]:
            async with peer(name, launch, tournament) as system:
                rows[name] = await measure(system, questions, model)
                if name == "agno":
                    batched = replace(system, batched=True)
                    rows["agno, with our batching added"] = await measure(batched, questions, model)
    return rows


async def on_wechat(questions, model, settings):
    async def log_in(launch, client=None):
        client = client or await guest(launch)
        token = (await client.ok("POST", "/api/auth/wechat", json={"code": wechat.login(uuid4().hex)}))[
            "token"
        ]
        client.headers["Authorization"] = f"Bearer {token}"
        return client

    with FakeWeChat().running() as wechat:
        wechat.delay = 0.15
        named = {name.removeprefix("SHOUTAN_"): value for name, value in wechat.environment.items()}
        async with launched("--demo", **settings, **named) as (launch, admin):
            system = Shoutan(launch, await open_hall(admin), log_in)
            return await measure(system, questions, model, capacity=False)


async def main(names, answers):
    port, questions = free_port(), [f"{name}下一轮对谁" for name in opponents()]
    url = f"http://127.0.0.1:{port}"
    settings = {"llm_base_url": f"{url}/v1", "llm_model": "scripted", "daily_budget_yuan": 100_000}
    command = [sys.executable, "-m", "benchmarks.hall.model", str(port), answers]
    async with child(command, port), Client(url) as model:
        rows = await compare(names, questions, model, settings)
        if "wechat" in names:
            rows["Shoutan, for a WeChat user"] = await on_wechat(questions, model, settings)
    print_table(["System", *COLUMNS], [[name, *row] for name, row in rows.items()])


if __name__ == "__main__":
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (min(10_240, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard)
    )
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "opponents.json")
        answers.write_text(json.dumps(opponents()))
        uvloop.run(main(sys.argv[1:] or ["shoutan", *PEERS, "wechat"], answers))
