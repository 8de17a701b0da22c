"""What an operator relies on, against a real `shoutan up`: the nginx file, the dashboards, and a backup."""

import json
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
import yaml

from shoutan.demo import QUESTION
from shoutan.launcher.binaries import conda_program
from shoutan_common.bus import open_bus
from shoutan_common.net import free_port
from shoutan_testing.client import SAMPLES, Client, eventually
from shoutan_testing.launch import Launch
from shoutan_testing.model import Say, ScriptedModel

DEPLOY = Path(__file__).parents[1] / "deploy"


def look_up_then_answer(body):
    if body["messages"][-1]["role"] == "tool":
        return Say(["先说", "后说"], gap=0.3)
    return Say(calls=[("query_player", {"player": "林知远"})])


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    launch = Launch(tmp_path_factory.mktemp("club"))
    with ScriptedModel().running() as model:
        model.respond = look_up_then_answer
        try:
            launch.up(
                "--demo", **{f"SHOUTAN_{name.upper()}": value for name, value in model.settings.items()}
            )
            yield launch
        finally:
            launch.stop()


@pytest.fixture
def prometheus_program():
    return conda_program("prometheus", print)


@pytest.fixture
def certificate(tmp_path):
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [*request.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"], cwd=tmp_path, check=True
    )
    return tmp_path / "fullchain.pem"


@contextmanager
def process(*command):
    with subprocess.Popen(command) as child:
        try:
            yield
        finally:
            child.terminate()


async def answers(client, path, **params):
    try:
        response = await client.get(path, params=params)
    except httpx2.TransportError:
        return None
    return response.is_success and response.json()


async def ask(client):
    client.headers["Authorization"] = f"Bearer {(await client.ok('POST', '/api/auth/guest'))['token']}"
    demo = (await client.ok("GET", "/api/tournaments"))[-1]["id"]
    return await client.ask(await client.open_conversation(demo), QUESTION)


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not on PATH")
async def test_the_shipped_nginx_file_streams_and_takes_uploads(club, certificate, tmp_path):
    port = free_port()
    site = (DEPLOY / "nginx.conf").read_text()
    for shipped, here in {
        "gateway:8000": f"127.0.0.1:{club.port}",
        "grafana:3000": f"127.0.0.1:{free_port()}",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/shoutan/certs": str(tmp_path),
    }.items():
        site = site.replace(shipped, here)
    folders = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = "daemon off; master_process off; pid pid; error_log stderr; events {}"
    (tmp_path / "nginx.conf").write_text(f"{main} http {{ access_log off; {folders}\n{site} }}")

    with process("nginx", "-p", tmp_path, "-c", "nginx.conf"):
        trusting = ssl.create_default_context(cafile=certificate)
        async with Client(f"https://127.0.0.1:{port}", club.admin_token, verify=trusting) as client:
            await eventually(lambda: answers(client, "/readyz"))
            assert (await client.get("/metrics")).status_code == 404
            state = await client.upload(await client.create_tournament(), ("big.xlsx", bytes(5 * 2**20)))
            assert "big.xlsx" in state["error"]
            assert (await ask(client)).text == "先说后说"


async def test_every_panel_has_data_and_the_alerts_run(club, prometheus_program, tmp_path):
    config, port = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text()), free_port()
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
    targets = [{"files": [str(shutil.copy(club.home / "run/metrics-targets.json", tmp_path))]}]
    config["scrape_configs"] = [{"job_name": "shoutan", "file_sd_configs": targets}]
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))
    dashboards = [json.loads(path.read_text()) for path in DEPLOY.glob("grafana/dashboards/*.json")]
    queries = [
        target["expr"] for each in dashboards for panel in each["panels"] for target in panel["targets"]
    ]
    empty = {query.replace("$__rate_interval", "1m") for query in queries}
    assert len(empty) > 10

    flags = [
        f"--config.file={tmp_path}/prometheus.yml",
        f"--storage.tsdb.path={tmp_path}",
        "--log.level=warn",
    ]
    with process(prometheus_program, *flags, f"--web.listen-address=127.0.0.1:{port}"):
        async with (
            Client(f"http://127.0.0.1:{port}") as prometheus,
            Client(club.url, club.admin_token) as admin,
            Client(club.url) as parent,
            open_bus(club.addresses["SHOUTAN_NATS_URL"]) as bus,
        ):
            await eventually(lambda: answers(prometheus, "/api/v1/targets"))
            tournament = await admin.create_tournament()

            async def load_and_look():
                await admin.upload(tournament, ("bad.xlsx", bytes(range(256))))
                await bus.nats.publish("jobs.import", b"not a job")
                await ask(parent)
                for query in list(empty):
                    series = (await answers(prometheus, "/api/v1/query", query=query))["data"]["result"]
                    if any(each["value"][1] != "NaN" for each in series):
                        empty.remove(query)
                print("without data:", empty)
                [group] = (await answers(prometheus, "/api/v1/rules"))["data"]["groups"]
                firing = {rule["name"] for rule in group["rules"] if rule["state"] == "firing"}
                assert "err" not in {rule["health"] for rule in group["rules"]}
                return not empty and firing

            assert await eventually(load_and_look, 60) == {"DeadJobs"}


async def test_a_backup_restores_the_data_and_the_files_but_never_over_others(club, launch, tmp_path):
    sheet, backup = SAMPLES / "event/round3.xlsx", tmp_path / "saturday.tar"
    async with Client(club.url, club.admin_token) as admin:
        imported = await admin.upload(await admin.create_tournament("秋季赛"), sheet)
    assert club.run("backup", backup).returncode == 0
    assert "not empty" in club.run("restore", backup).stderr
    assert "not a whole" in launch.run("restore", sheet).stderr
    assert launch.run("restore", backup).returncode == 0

    launch.up()
    assert "陈航晨" in launch.run("ask", "吴阳宇下一轮对谁", "-t", "秋季赛").stdout
    assert launch.run("doctor").returncode == 0
    async with Client(launch.url, launch.admin_token) as admin:
        assert (await admin.get(f"/api/admin/imports/{imported['id']}/file")).content == sheet.read_bytes()
