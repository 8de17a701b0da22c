"""Moderation and the switch, as a turn meets them."""

import httpx2

from shoutan_common.tables.billing import Hold
from shoutan_testing.assistant import Visit
from shoutan_testing.model import Say


async def test_risky_text_is_neither_stored_nor_shown(system, model):
    visit = await Visit.begin(system, "billing", **model.settings)
    await visit.admin.ok("PUT", "/api/admin/words", json={"risky": ["赌棋"]})
    await system.start("chat")
    async with visit.asking("哪里可以赌棋") as response:
        assert response.status_code == 422

    model.script(Say(["可以去", "赌", "棋。"], gap=0.11))
    answer = await visit.ask()
    [turn], [safe] = await visit.turns(), answer.all("replace")
    assert (turn["answer"], turn["coins"]) == (safe["text"], 1)
    replay = await visit.parent.get(f"/api/turns/{turn['id']}/events")
    assert "可以去" in replay.text
    assert "赌" not in replay.text + str(answer)


async def test_the_switch_ends_a_running_turn_for_free(system, model, runtime):
    visit = await Visit.begin(system, **model.settings)
    model.script(Say("他对", then="stall"))
    async with visit.asking() as response:
        async for event in httpx2.EventSource(response):
            if event.event == "delta":
                await visit.admin.ok("PUT", "/api/admin/ai-switch", json={"enabled": False})
    assert (event.event, "暂停" in event.data) == ("error", True)
    assert await runtime.db.find(Hold) is None
    async with visit.asking() as response:
        assert response.status_code == 403
