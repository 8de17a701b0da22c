"""The client and the example app under Node, against the real gateway."""

import asyncio
import json
import os
import shutil
from pathlib import Path

import pytest

from shoutan_testing.assistant import Visit
from shoutan_testing.client import SAMPLES
from shoutan_testing.followers import TEMPLATE
from shoutan_testing.model import Say

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="no node on PATH: install Node 20 or later")

PIECES = ["林知远在第1台，", "对手是𠮷田。\n\n", "胜率 100% 😀 ", "data: 加油！"]


def respond(body):
    slowly = "慢慢讲" in body["messages"][-1]["content"][-30:]
    return Say(["很长的一句话。" * 20], then="stall") if slowly else Say(PIECES, gap=0.03)


async def run_node(script, system, model, wechat=None):
    model.respond = respond
    visit = await Visit.begin(system, **model.settings)
    given = {
        "url": system.settings.local_url,
        "tournament": visit.tournament,
        "codes": [wechat.login("parent") for _ in range(30)] if wechat else [],
        "answerText": "".join(PIECES),
        "adminToken": system.settings.admin_token.get_secret_value(),
        "sheet": str(SAMPLES / "event/round3.xlsx"),
    }
    node = await asyncio.create_subprocess_exec(
        "node",
        Path(__file__).with_name(script),
        env=os.environ | {"SHOUTAN_TEST": json.dumps(given)},
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        report, _ = await asyncio.wait_for(node.communicate(), 120)
    finally:
        if node.returncode is None:
            node.kill()
    assert node.returncode == 0, report.decode()


@pytest.mark.parametrize("script", ["client.test.js", "app.test.js"])
async def test_as_a_wechat_user(script, wechat, system, model, monkeypatch):
    monkeypatch.setenv("SHOUTAN_WECHAT_TEMPLATE_ID", TEMPLATE)
    await run_node(script, system, model, wechat)


async def test_as_a_guest_where_wechat_is_not_configured(system, model):
    await run_node("app.test.js", system, model)
