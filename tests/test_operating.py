"""What an operator relies on, against a real `shoutan up`: nginx, the dashboards, the alerts and backups."""

import json
import re
import shutil
import ssl
import subprocess
import tarfile
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import httpx2
import pytest
import yaml

from shoutan.backup import restore
from shoutan.demo import QUESTION
from shoutan.launcher.binaries import conda_program, debian_program
from shoutan_common.bus import open_bus
from shoutan_common.errors import SetupError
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


async def reaches(client, path, **params):
    with suppress(httpx2.TransportError):
        return await client.get(path, params=params)


async def ask(client):
    client.headers["Authorization"] = f"Bearer {(await client.ok('POST', '/api/auth/guest'))['token']}"
    demo = (await client.ok("GET", "/api/tournaments"))[-1]["id"]
    return await client.ask(await client.open_conversation(demo), QUESTION)


@pytest.fixture
def behind_nginx(certificate, tmp_path):
    """The shipped file, with only its addresses and paths changed."""

    @asynccontextmanager
    async def start(gateway_port, token=None):
        port, config = free_port(), (DEPLOY / "nginx.conf").read_text()
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        for shipped, here in {
            "gateway:8000": f"127.0.0.1:{gateway_port}",
            "grafana:3000": f"127.0.0.1:{free_port()}",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/shoutan/certs": str(tmp_path),
            "/var/log/nginx": str(tmp_path),
            "http {": "http {" + "".join(f"{kind}_temp_path .;" for kind in kinds),
        }.items():
            config = config.replace(shipped, here)
        (tmp_path / "nginx.conf").write_text(f"daemon off; master_process off; pid pid;\n{config}")
        trusting = ssl.create_default_context(cafile=certificate)
        with process("nginx", "-p", tmp_path, "-c", "nginx.conf"):
            async with Client(f"https://127.0.0.1:{port}", token, verify=trusting) as client:
                await eventually(lambda: reaches(client, "/readyz"))
                yield client

    if not shutil.which("nginx"):
        pytest.skip("nginx is not on PATH")
    return start


async def test_nginx_takes_uploads_and_hides_the_metrics(club, behind_nginx):
    async with behind_nginx(club.port, club.admin_token) as client:
        assert (await client.get("/metrics")).status_code == 404
        tournament = await client.create_tournament()
        assert "big.xlsx" in (await client.upload(tournament, ("big.xlsx", bytes(5 * 2**20))))["error"]
        form = {"data": {"tournament_id": tournament}, "files": {"file": ("huge.xlsx", bytes(12 * 2**20))}}
        assert "10 MB" in (await client.post("/api/admin/imports", **form)).json()["detail"]


async def test_nginx_passes_a_stream_on_before_it_ends(club, behind_nginx):
    async with behind_nginx(club.port) as client:
        assert (await ask(client)).text == "先说后说"
        demo = (await client.ok("GET", "/api/tournaments"))[-1]["id"]
        async with client.stream("GET", f"/api/tournaments/{demo}/changes", timeout=10) as endless:
            assert b"version" in await anext(endless.aiter_bytes())


async def test_nginx_asks_for_patience_while_the_gateway_restarts(behind_nginx):
    async with behind_nginx(free_port()) as client:
        response = await client.post("/api/tournaments/a.html")
    assert (response.status_code, response.headers["Retry-After"]) == (503, "3")
    assert response.headers["Content-Type"] == "application/problem+json"
    assert "稍后再试" in response.json()["detail"]


def test_each_alert_fires_when_it_should():
    if not (shutil.which("promtool") or shutil.which("apt-get")):
        pytest.skip("promtool is not on PATH")
    promtool = shutil.which("promtool") or debian_program("promtool", "prometheus", print)
    folder = DEPLOY / "prometheus"
    for arguments in ("check config prometheus.yml up.yml", "test rules alerts.test.yml"):
        subprocess.run([promtool, *arguments.split()], cwd=folder, check=True)
    [group] = yaml.safe_load((folder / "alerts.yml").read_text())["groups"]
    assert all(rule["alert"] in (folder / "alerts.test.yml").read_text() for rule in group["rules"])


def shipped_queries():
    """Each panel's query, and each metric that an alert reads."""
    dashboards = [json.loads(path.read_text()) for path in DEPLOY.glob("grafana/dashboards/*.json")]
    targets = [target for each in dashboards for panel in each["panels"] for target in panel["targets"]]
    metrics = re.findall(r"shoutan_\w+", (DEPLOY / "prometheus/alerts.yml").read_text())
    return {target["expr"].replace("$__rate_interval", "1m") for target in targets} | set(metrics)


@pytest.fixture
async def prometheus(club, tmp_path):
    config, port = (DEPLOY / "prometheus/up.yml").read_text(), free_port()
    (tmp_path / "up.yml").write_text(config.replace("15s", "1s").replace("/var/lib/shoutan/data", "home"))
    (tmp_path / "home").symlink_to(club.home)
    shutil.copy(DEPLOY / "prometheus/alerts.yml", tmp_path)
    flags = [f"--config.file={tmp_path}/up.yml", f"--storage.tsdb.path={tmp_path}/data", "--log.level=warn"]
    with process(conda_program("prometheus", print), *flags, f"--web.listen-address=127.0.0.1:{port}"):
        async with Client(f"http://127.0.0.1:{port}/api/v1") as client:

            async def is_ready():
                return (response := await reaches(client, "/targets")) and response.is_success

            await eventually(is_ready)
            yield client


async def test_every_panel_has_data_and_the_alerts_run(club, prometheus):
    empty = shipped_queries()
    assert len(empty) > 20
    async with (
        Client(club.url, club.admin_token) as admin,
        Client(club.url) as parent,
        open_bus(club.addresses["SHOUTAN_NATS_URL"]) as bus,
    ):
        tournament = await admin.create_tournament()

        async def load_and_look():
            await admin.upload(tournament, ("bad.xlsx", bytes(range(256))))
            await bus.nats.publish("jobs.import", b"not a job")
            await ask(parent)
            for query in list(empty):
                series = (await prometheus.ok("GET", "/query", params={"query": query}))["data"]["result"]
                if any(each["value"][1] != "NaN" for each in series):
                    empty.remove(query)
            print("without data:", empty)
            [group] = (await prometheus.ok("GET", "/rules"))["data"]["groups"]
            assert "err" not in {rule["health"] for rule in group["rules"]}
            return not empty and {rule["name"] for rule in group["rules"] if rule["state"] == "firing"}

        assert await eventually(load_and_look, 60) == {"DeadJobs"}


async def test_a_backup_restores_the_data_and_the_files_but_never_over_others(club, launch, tmp_path):
    sheet, backup = SAMPLES / "event/round3.xlsx", tmp_path / "saturday.tar"
    async with Client(club.url, club.admin_token) as admin:
        imported = await admin.upload(await admin.create_tournament("秋季赛"), sheet)
    assert club.run("backup", backup).returncode == 0
    assert "not empty" in club.run("restore", backup).stderr
    assert "Cannot use" in club.run("backup", "long" * 100).stderr
    assert "nothing to back up" in launch.run("backup", "empty.tar").stderr
    with tarfile.open(backup) as archive:  # Cut between two files, where tar itself notices nothing.
        (tmp_path / "cut.tar").write_bytes(backup.read_bytes()[: archive.getmembers()[2].offset])
    for damaged in (sheet, "cut.tar"):
        assert "not a whole" in launch.run("restore", damaged).stderr
    assert launch.run("restore", backup).returncode == 0

    launch.up()
    assert "陈航晨" in launch.run("ask", "吴阳宇下一轮对谁", "-t", "秋季赛").stdout
    assert launch.run("doctor").returncode == 0
    async with Client(launch.url, launch.admin_token) as admin:
        assert (await admin.get(f"/api/admin/imports/{imported['id']}/file")).content == sheet.read_bytes()


def test_a_backup_is_unpacked_without_the_filters_that_python_3_11_2_lacks(club, tmp_path, monkeypatch):
    assert club.run("backup", tmp_path / "saturday.tar").returncode == 0
    monkeypatch.delattr(tarfile.TarFile, "extract")
    monkeypatch.delattr(tarfile.TarFile, "extractall")
    monkeypatch.setenv("SHOUTAN_HOME", str(club.home))
    with pytest.raises(SetupError, match="not empty"):  # The check that follows the unpacking.
        restore(tmp_path / "saturday.tar")
