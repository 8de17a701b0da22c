"""A short `make chaos`. It holds every promise but the time to recover, which depends on the machine."""

import subprocess
import sys

import pytest

FAULTS = ["kill-chat", "kill-gateway", "kill-nats", "restart-postgres", "kill-redis", "model-cuts-off"]


@pytest.mark.timeout(600)
def test_promises_hold_through_faults(pytestconfig, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "testing")
    command = [sys.executable, "-m", "chaos", "--only", "single", "--within", "90", "--faults", *FAULTS]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    print(run.stdout)
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.count(" back in ") == len(FAULTS)
