"""The system under test. Every process in it was started here, and no other is ever signalled."""

import asyncio
import os
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx2
import psutil

from shoutan.launcher import binaries
from shoutan.launcher.home import Home
from shoutan.launcher.supervisor import Program, Supervisor
from shoutan.launcher.up import SHOUTAN
from shoutan.services import SERVICES
from shoutan_common.net import free_port
from shoutan_testing.client import Client
from shoutan_testing.launch import Launch

CLUSTER_FILE = Path(__file__).parents[1] / "deploy/nats-cluster.conf"
NODES = ("nats-1", "nats-2", "nats-3")
STARTED = "service started"


@dataclass
class Deployment:
    launch: Launch
    gateways: list[str]
    nodes: dict[str, psutil.Process] = field(default_factory=dict)  # Nothing restarts these.
    nats_url: str = ""
    kills: Counter = field(default_factory=Counter)

    def has_restarted_all(self):
        """Readiness alone would be satisfied by the other replica."""
        logs = {name: (self.launch.home / "logs" / f"{name}.log").read_text() for name in SERVICES}
        return all(log.count(STARTED) > self.kills[name] for name, log in logs.items())

    async def is_ready(self):
        async def ready(url):
            async with Client(url) as client:
                return (await client.get("/readyz")).is_success

        answers = await asyncio.gather(*map(ready, self.gateways), return_exceptions=True)
        return all(answer is True for answer in answers) and self.has_restarted_all()


@contextmanager
def deployed(folder, model, cluster):
    """`shoutan up`. With `cluster` it runs on three NATS nodes, beside a second replica of each service."""
    for name in [name for name in os.environ if name.startswith("SHOUTAN_")]:
        if name != "SHOUTAN_CONDA_CHANNEL":  # The others may name a real database or a paid model.
            del os.environ[name]
    environment = {f"SHOUTAN_{name.upper()}": value for name, value in model.settings.items()}
    environment |= {"SHOUTAN_WELCOME_COINS": "100000", "SHOUTAN_DAILY_BUDGET_YUAN": "100000"}
    launch = Launch(folder)
    deployment = Deployment(launch, [launch.url])
    with ExitStack() as stack:
        if cluster:
            supervisor, home = stack.enter_context(_supervised(folder / "cluster"))
            deployment.nats_url = _start_cluster(supervisor, home)
            environment |= {"SHOUTAN_NATS_URL": deployment.nats_url, "SHOUTAN_NATS_REPLICAS": "3"}
            deployment.nodes = {name: psutil.Process(supervisor.children[name].process.pid) for name in NODES}
        stack.callback(launch.stop)
        launch.up("--demo", **environment)
        if cluster:
            supervisor, _ = stack.enter_context(_supervised(folder / "replicas"))
            deployment.gateways.append(_start_replicas(supervisor, environment | launch.addresses))
        yield deployment


@contextmanager
def _supervised(path):
    home = Home(path)
    with home.lock(), Supervisor(home) as supervisor:
        yield supervisor, home


def _start_cluster(supervisor, home):
    """From the shipped file, with only its addresses, passwords and folder changed."""
    password = home.secret("nats-password")
    addresses = {f"{name}:{port}": f"127.0.0.1:{free_port()}" for name in NODES for port in (4222, 6222)}
    monitors = {name: f"127.0.0.1:{free_port()}" for name in NODES}
    for name in NODES:
        config = CLUSTER_FILE.read_text().replace('"nats-1', f'"{name}')
        own = {"127.0.0.1:8222": monitors[name], "/var/lib/nats": str(home.folder(name))}
        for shipped, here in (
            addresses | own | {"CLIENT_PASSWORD": password, "PEER_PASSWORD": password}
        ).items():
            config = config.replace(shipped, here)
        command = [binaries.nats_server(print), "--config", home.write(f"run/{name}.conf", config)]
        supervisor.start(Program(name, command))
    for name in NODES:
        supervisor.wait_until(name, lambda name=name: _answers(f"http://{monitors[name]}/healthz"))
    return ",".join(f"nats://shoutan:{password}@{addresses[f'{name}:4222']}" for name in NODES)


def _start_replicas(supervisor, environment):
    port = free_port()
    for name in SERVICES:
        command = [*SHOUTAN, "run", name]
        supervisor.start(Program(name, command, environment | {"SHOUTAN_PORT": str(port)}))
    for name in SERVICES:
        supervisor.wait_until(name, lambda name=name: STARTED in supervisor.log_path(name).read_text())
    return f"http://127.0.0.1:{port}"


def _answers(url):
    try:
        return httpx2.get(url, trust_env=False, verify=False).is_success
    except httpx2.TransportError:
        return False
