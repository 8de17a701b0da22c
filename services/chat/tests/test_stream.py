"""A turn outlives its connection, its gateway and its worker."""

import asyncio
import json
import shutil
import subprocess
from contextlib import aclosing

import httpx2
import pytest
from sqlalchemy import text

from shoutan.services import load_service
from shoutan_common.bus.streams import ANSWERS
from shoutan_common.bus.subjects import ROUTES
from shoutan_common.coins import HOLD_COINS
from shoutan_common.messages.billing import TokensSpent, TurnEnded
from shoutan_common.net import free_port
from shoutan_common.tables.billing import Hold
from shoutan_gateway import abandoned, sse
from shoutan_testing.assistant import Visit
from shoutan_testing.client import Answer, Client, Event, eventually
from shoutan_testing.model import Say
from shoutan_testing.system import running

WORDS = ["他", "第5轮", "对", "陈语桐", "。"]


async def until(response, name):
    """The events up to the first with this name. The rest are left unread."""
    seen = Answer()
    async with aclosing(aiter(httpx2.EventSource(response))) as events:
        async for event in events:
            seen.append(Event(int(event.id), event.event, json.loads(event.data)))
            if event.event == name:
                return seen
    raise AssertionError(f"no {name} in {seen}")


async def hang_up_after(visit, name, **options):
    async with visit.asking(**options) as response:
        return await until(response, name)


def resuming(client, seen):
    path = f"/api/turns/{seen[0].data['id']}/events"
    return client.stream("GET", path, headers={"Last-Event-ID": str(seen[-1].id)})


async def resume(client, seen):
    async with resuming(client, seen) as response:
        return Answer(seen + await Answer.read(response))


async def test_resuming_at_every_event_from_another_gateway(system, model, runtime):
    visit = await Visit.begin(system, **model.settings)
    model.script(Say(calls=[("query_rankings", {})]), Say(WORDS, gap=0.12))
    other = system.settings.model_copy(update={"port": free_port()})
    async with running(load_service("gateway"), other), Client(other.local_url) as elsewhere:
        elsewhere.headers = visit.parent.headers
        whole, resumed = Answer(), []
        async with visit.asking() as response:
            async for event in httpx2.EventSource(response):
                whole.append(Event(int(event.id), event.event, json.loads(event.data)))
                resumed.append(asyncio.create_task(resume(elsewhere, whole[:])))
        assert {event.name for event in whole} == {"turn", "card", "tool", "delta", "timing", "done"}
        assert whole.text == "".join(WORDS)
        assert await asyncio.gather(*resumed) == [whole] * len(whole)

        await runtime.bus.jetstream.purge_stream(ANSWERS)
        for count in range(1, len(whole) + 1):
            assert await resume(elsewhere, whole[:count]) == whole


async def test_a_turn_that_nobody_listens_to_is_finished_and_stored(system, model):
    visit = await Visit.begin(system, **model.settings)
    model.script(Say(WORDS, gap=0.05))
    await hang_up_after(visit, "turn")

    async def stored():
        return [turn for turn in await visit.turns() if turn["status"] == "done"]

    [turn] = await eventually(stored)
    assert (turn["answer"], turn["ai_label"]) == ("".join(WORDS), "内容由AI生成")
    assert turn["cards"][0]["name"] == "林知远"


async def test_a_retried_question_is_the_same_turn(system, model):
    visit = await Visit.begin(system, **model.settings)
    model.script(Say(WORDS, gap=0.02))
    key = {"headers": {"Idempotency-Key": "k1"}}
    answers = [*await asyncio.gather(*(visit.ask(**key) for _ in range(4))), await visit.ask(**key)]
    assert answers == [answers[0]] * 5
    assert (len(model.requests), [turn["number"] for turn in await visit.turns()]) == (1, [1])
    async with visit.asking("别的问题", **key) as response:
        assert response.status_code == 409


async def test_parallel_turns_that_cost_more_than_their_holds_all_end(system, model):
    visit = await Visit.begin(system, welcome_coins=10_000, **model.settings)
    model.respond = lambda body: Say("好", usage=(10_000, 4_000))

    async def ask_often():
        return [(await visit.ask())[-1] for _ in range(3)]

    endings = [event for events in await asyncio.gather(*(ask_often() for _ in range(5))) for event in events]
    assert all(event.name == "done" and event.data["coins"] > HOLD_COINS for event in endings)
    assert [turn["number"] for turn in await visit.turns()] == list(range(1, 16))


async def test_stopping_keeps_and_charges_what_was_said(system, model):
    visit = await Visit.begin(system, **model.settings)
    model.script(Say("他对", then="stall"))
    seen = await hang_up_after(visit, "delta")
    await visit.parent.ok("POST", f"/api/turns/{seen[0].data['id']}/stop")
    answer = await resume(visit.parent, seen)
    assert (answer.text, answer[-1].data["stopped"], answer[-1].data["coins"]) == ("他对", True, 1)
    assert [turn["status"] for turn in await visit.turns()] == ["stopped"]


async def test_a_turn_stopped_in_the_queue_calls_no_model(system, model, runtime):
    visit = await Visit.begin(system, "billing", **model.settings)
    seen = await hang_up_after(visit, "turn")
    await visit.parent.ok("POST", f"/api/turns/{seen[0].data['id']}/stop")
    await system.start("chat")
    done = (await resume(visit.parent, seen))[-1].data
    assert (done["stopped"], done["coins"], model.requests) == (True, 0, [])
    assert await runtime.db.find(Hold) is None


async def test_with_no_worker_there_are_heartbeats_and_then_an_error(system, model, runtime, monkeypatch):
    monkeypatch.setattr(sse, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(abandoned, "ABANDONED_SECONDS", 1)
    visit = await Visit.begin(system, "billing", **model.settings)
    async with visit.asking() as response:
        body = await response.aread()
    assert sse.HEARTBEAT in body
    assert b"event: error" in body
    assert await runtime.db.find(Hold) is None
    assert [turn["status"] for turn in await visit.turns()] == ["failed"]


async def test_a_turn_that_ended_in_an_error_stays_free_when_its_worker_wakes(system, model, runtime):
    visit = await Visit.begin(system, **model.settings)
    model.script(Say(WORDS, gap=0.3))
    seen = await hang_up_after(visit, "delta")
    await runtime.db.execute(text("UPDATE jobs SET due_at = now() - interval '30 seconds'"))
    assert (await resume(visit.parent, seen))[-1].name == "error"

    async def subjects_once_the_worker_is_through():
        subjects = {row.subject for row in await runtime.db.rows(text("SELECT subject FROM jobs"))}
        return ROUTES[TokensSpent].subject in subjects and subjects

    assert ROUTES[TurnEnded].subject not in await eventually(subjects_once_the_worker_is_through)
    assert [turn["status"] for turn in await visit.turns()] == ["failed"]


async def test_deleting_a_conversation_ends_its_running_turn(system, model):
    visit = await Visit.begin(system, **model.settings)
    model.script(Say("他对", then="stall"))
    async with visit.asking() as response:
        async for event in httpx2.EventSource(response):
            if event.event == "delta":
                await visit.parent.ok("DELETE", f"/api/conversations/{visit.conversation}")
    assert json.loads(event.data)["stopped"]
    assert await visit.parent.ok("GET", "/api/conversations") == []


@pytest.fixture
def nginx(system, tmp_path):
    """With nginx's defaults, which buffer a reply, and with gzip on for the stream's type."""
    if not (program := shutil.which("nginx")):
        pytest.skip("nginx is not on PATH")
    port = free_port()
    folders = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {folders} gzip on; gzip_types text/event-stream;"
        f"server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass {system.settings.local_url}; }} }} }}"
    )
    with subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        yield f"http://127.0.0.1:{port}"
        process.terminate()


async def test_behind_nginx_words_arrive_while_the_model_is_still_speaking(nginx, system, model):
    visit = await Visit.begin(system, **model.settings)
    visit.parent.base_url = nginx
    model.script(Say("他对", then="stall"))
    seen = await hang_up_after(visit, "delta")
    await visit.parent.ok("POST", f"/api/turns/{seen[0].data['id']}/stop")
    answer = await resume(visit.parent, seen)
    assert [event.name for event in answer] == ["turn", "card", "delta", "timing", "done"]
