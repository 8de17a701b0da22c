"""The labelled questions, put to the real system one at a time.

The scripted model calls a tool unless the facts that a question needs are in its prompt.
"""

import asyncio
import json
import statistics
import time
from collections import defaultdict

import httpx2

from benchmarks.harness import guest, launched, print_table
from shoutan_common.llm.agents import CHAT
from shoutan_common.llm.request import Request
from shoutan_testing.assistant import import_demo, labelled_questions
from shoutan_testing.model import KEY, Say, ScriptedModel

FIRST_TOKEN_SECONDS = 0.05


async def measure(parent, tournament, model, question):
    conversation = await parent.open_conversation(tournament)
    model.respond = lambda body: Say("好的。")
    for earlier in question.earlier:
        await parent.ask(conversation, earlier)

    def respond(body):
        if body["messages"][-1]["role"] == "tool" or question.has_its_facts(body["messages"]):
            return Say("好的。", delay=FIRST_TOKEN_SECONDS)
        return Say(calls=[("query_tournament", {})], delay=FIRST_TOKEN_SECONDS)

    model.respond = respond
    model.requests.clear()
    first, cards, began = {}, [], time.perf_counter()
    path = f"/api/conversations/{conversation}/messages"
    async with parent.stream("POST", path, json={"content": question.text}) as response:
        async for event in httpx2.EventSource(response):
            first.setdefault(event.event, (time.perf_counter() - began) * 1_000)
            cards += [json.loads(event.data)] if event.event == "card" else []
    request = model.requests[0]
    return {
        "one call": len(model.requests) == 1,
        "wrong": len(question.wrong_players(cards)),
        "card": first.get("card"),
        "added": first["delta"] - len(model.requests) * FIRST_TOKEN_SECONDS * 1_000,
        "tokens": Request(CHAT, request["messages"], request["tools"]).estimated_tokens(),
    }


def summarise(name, results):
    def median(key):
        return round(statistics.median(each[key] for each in results if each[key] is not None), 1)

    totals = (sum(each[key] for each in results) for key in ("one call", "wrong"))
    return [name, len(results), *totals, median("card"), median("added"), median("tokens")]


async def main():
    parts = defaultdict(list)
    with ScriptedModel().running() as model:
        # For chat alone, so that the rulebook's digest is not counted.
        chat = {"base_url": model.url, "api_key": KEY, "model": model.provider.model}
        async with launched(llm_roles=json.dumps({"chat": chat}), welcome_coins=10_000) as (launch, admin):
            tournament, parent = await import_demo(admin), await guest(launch)
            for question in labelled_questions():
                parts[question.part].append(await measure(parent, tournament, model, question))
            await parent.aclose()
    parts["all"] = [result for results in parts.values() for result in results]
    print_table(
        [
            "Questions",
            "Count",
            "One model call",
            "Wrong players",
            "First card, median ms",
            "Added to first token, median ms",
            "Prompt tokens, median",
        ],
        [summarise(*part) for part in parts.items()],
    )


if __name__ == "__main__":
    asyncio.run(main())
