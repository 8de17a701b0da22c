"""The real command, with every server and service as its own process."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import httpx2
import psutil
import pytest
from sqlalchemy import text

from shoutan.api import find_tournament, open_api
from shoutan.demo import QUESTION
from shoutan.launcher.home import Home
from shoutan_common.errors import SetupError, ShoutanError
from shoutan_common.net import free_port
from shoutan_testing.client import SAMPLES, Client, eventually
from shoutan_testing.launch import Launch, is_alive
from shoutan_testing.model import Say

ROUND_THREE = SAMPLES / "event/round3.xlsx"


async def test_a_weekend_with_crashes(launch, model):
    launch.up("--demo")
    assert "对手是" in launch.run("ask", QUESTION).stdout
    assert "已导入" in launch.run("import", ROUND_THREE, "-t", "秋季赛", "--create", "--publish").stdout
    assert "already running" in launch.run("up").stderr
    listening = [c for child in launch.descendants() if is_alive(child) for c in child.net_connections()]
    assert {c.laddr.ip for c in listening if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    for each in json.loads((launch.home / "run/metrics-targets.json").read_text()):
        assert (
            "shoutan_job_attempts" in httpx2.get(f"http://{each['targets'][0]}/metrics", trust_env=False).text
        )

    orphans = launch.descendants()
    launch.process.kill()
    launch.process.wait()
    launch.up("--demo", **{f"SHOUTAN_{name.upper()}": value for name, value in model.settings.items()})
    assert not list(filter(is_alive, orphans))
    model.script("他对陈航晨。")
    assert launch.run("ask", "吴阳宇下一轮对谁", "-t", "秋季赛").stdout == "他对陈航晨。\n"
    assert "对手是陈航晨" in str(model.requests[0])

    await lose_the_chat_worker_in_mid_answer(launch, model)

    children = launch.descendants()
    launch.process.send_signal(signal.SIGINT)
    assert launch.process.wait(60) == 0
    assert not list(filter(is_alive, children))


async def lose_the_chat_worker_in_mid_answer(launch, model):
    async with Client(launch.url) as parent:
        parent.headers["Authorization"] = f"Bearer {(await parent.ok('POST', '/api/auth/guest'))['token']}"
        tournaments = await parent.ok("GET", "/api/tournaments")
        assert len(tournaments) == 2

        def kill(body):
            launch.service("chat").kill()
            return Say(then="stall")

        model.respond = kill
        answer = await parent.ask(await parent.open_conversation(tournaments[0]["id"]), "吴阳宇下一轮对谁")
        assert answer[-1].name == "error"
        assert [event.id for event in answer] == list(range(1, len(answer) + 1))

        async def ready():
            return (await parent.get("/readyz")).is_success

        await eventually(ready)


def test_the_wheel_runs_outside_the_checkout(tmp_path, pytestconfig):
    uv, root, venv = Path(sys.executable).with_name("uv"), pytestconfig.rootpath, tmp_path / "venv"
    subprocess.run([uv, "build", "-q", "--wheel", "-o", tmp_path, root], check=True)
    subprocess.run([uv, "venv", "-q", "-p", sys.executable, venv], check=True)
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run(
        [uv, "pip", "install", "-q", "-p", venv, "-c", root / "requirements.lock", wheel], check=True
    )
    launch = Launch(tmp_path, [venv / "bin/shoutan"])
    try:
        launch.up("--demo")
        assert "对手是" in launch.run("ask", QUESTION).stdout
    finally:
        launch.stop()


def test_a_busy_port(launch):
    with socket.create_server(("127.0.0.1", launch.port)):
        assert_one_message(launch.run("up"), "SHOUTAN_PORT")


@pytest.mark.parametrize(
    ("command", "name", "scheme"),
    [("up", "NATS", "nats"), ("up", "REDIS", "redis"), ("migrate", "DATABASE", "postgresql")],
)
def test_a_missing_server(launch, command, name, scheme):
    result = launch.run(command, **{f"SHOUTAN_{name}_URL": f"{scheme}://me:hush@127.0.0.1:{free_port()}"})
    assert_one_message(result, f"SHOUTAN_{name}_URL")
    assert "hush" not in result.stderr


def test_a_bad_setting(launch):
    assert_one_message(launch.run("up", SHOUTAN_PORT="eighty"), "SHOUTAN_PORT")
    assert_one_message(launch.run("up", SHOUTAN_LLM_MODEL="glm-5.3"), "SHOUTAN_LLM_BASE_URL")


async def test_a_database_from_a_later_version(launch, runtime):
    await runtime.db.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    result = launch.run("migrate", SHOUTAN_DATABASE_URL=runtime.settings.server_url("database"))
    assert_one_message(result, "restore the backup")


def test_another_users_home_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(SetupError, match="another user"), Home(tmp_path).lock():
        pass


async def test_a_tournament_is_found_by_its_id_or_its_whole_name(system):
    await system.start("gateway")
    admin = await system.admin()
    autumn, *_ = [await admin.create_tournament(name) for name in ("秋季赛", "秋季赛 复赛", "月赛", "月赛")]

    def find(wanted):
        with open_api(system.settings) as api:
            return find_tournament(api, "/api/tournaments", wanted)

    assert await asyncio.to_thread(find, autumn) == await asyncio.to_thread(find, "秋季赛") == autumn
    for wanted, refusal in {
        "月赛": "有几个",
        "复赛": "秋季赛 复赛",
        "冬季赛": "月赛",
        str(uuid4()): "找不到",
    }.items():
        with pytest.raises(ShoutanError, match=refusal):
            await asyncio.to_thread(find, wanted)


def test_asking_when_nothing_runs(launch):
    assert_one_message(launch.run("ask", "你好"), "shoutan up")


def test_parsing_what_is_no_spreadsheet(launch, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(bytes(range(256)))
    assert_one_message(launch.run("parse", "a.xlsx"), "a.xlsx")


def assert_one_message(result, cause):
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert cause in message
