"""`shoutan up`, from start to finish."""

import asyncio
import json
import resource
import signal
import sys
from contextlib import suppress
from typing import get_args

from shoutan.api import open_api
from shoutan.demo import load_demo
from shoutan.launcher.banner import print_banner, say
from shoutan.launcher.home import Home, running_settings
from shoutan.launcher.servers import start_servers
from shoutan.launcher.supervisor import Program, Supervisor
from shoutan.services import SERVICES, WORKERS
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.llm.errors import KeyRejected
from shoutan_common.net import free_port, listen
from shoutan_common.settings import Role, Settings

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SHOUTAN = (sys.executable, "-P", "-m", "shoutan")
OPEN_FILES = 10_240  # Each stream is a socket, and many systems allow only 256 or 1,024.


def run_up(demo: bool) -> None:
    settings = Settings.load()
    home = Home(settings.home)
    _prepare_process()
    with suppress(KeyboardInterrupt), home.lock(), Supervisor(home) as supervisor:
        listen(settings.host, settings.port).close()
        _check_models(settings)

        say("Starting NATS, Redis and PostgreSQL")
        environment = start_servers(settings, home, supervisor, say) | _own_settings(settings, home)
        say("Migrating the database")
        supervisor.run(Program("migrate", [*SHOUTAN, "migrate"], environment))
        say(f"Starting {', '.join(SERVICES)}")
        _start_services(settings, home, supervisor, environment)

        with home.announce(environment):
            with open_api(settings) as api:
                supervisor.wait_until("gateway", api.is_ready)
                api.log_in_as_admin(running_settings())
                example = load_demo(api, say) if demo else None
            print_banner(settings, home, example)
            supervisor.keep_alive(say)
    say("Stopped")


def _prepare_process() -> None:
    def stop(*_: object) -> None:
        for signum in STOP_SIGNALS:  # A second Ctrl-C must not cut the clean-up short.
            signal.signal(signum, signal.SIG_IGN)
        raise KeyboardInterrupt

    for signum in STOP_SIGNALS:
        if not (signum == signal.SIGHUP and signal.getsignal(signum) == signal.SIG_IGN):  # Under nohup.
            signal.signal(signum, stop)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, OPEN_FILES) if hard >= 0 else OPEN_FILES, hard))


def _check_models(settings: Settings) -> None:
    """A bad key is reported but stops nothing: facts need no model."""
    for endpoint in {endpoint for role in get_args(Role) for endpoint in endpoints_for(settings, role)}:
        try:
            asyncio.run(endpoint.model_owners())
        except KeyRejected as error:
            say(f"{endpoint.model}: {error.advice} Until then, answers give the plain facts.")


def _own_settings(settings: Settings, home: Home) -> dict[str, str]:
    token = settings.admin_token.get_secret_value() if settings.admin_token else home.secret("admin-token")
    return {
        "SHOUTAN_ADMIN_TOKEN": token,
        "SHOUTAN_HOME": str(home.path),
        "SHOUTAN_HOST": settings.host,
        "SHOUTAN_PORT": str(settings.port),
        "SHOUTAN_REQUIRED_WORKERS": json.dumps(WORKERS),
    }


def _start_services(
    settings: Settings, home: Home, supervisor: Supervisor, environment: dict[str, str]
) -> None:
    targets = []
    for name in SERVICES:
        port = free_port()
        supervisor.start(
            Program(name, [*SHOUTAN, "run", name], environment | {"SHOUTAN_METRICS_PORT": str(port)})
        )
        targets.append({"targets": [f"{settings.metrics_host}:{port}"], "labels": {"service": name}})
    home.write("run/metrics-targets.json", json.dumps(targets))
