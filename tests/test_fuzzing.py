"""Schemathesis against the running system: no request may end in a 5xx."""

import asyncio
import os
import re
import sys

import pytest

from shoutan.services import load_service
from shoutan_testing.client import SAMPLES
from shoutan_testing.system import running

EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "4")
PHASES = os.environ.get("FUZZ_PHASES", "fuzzing")  # "coverage" adds every boundary value, and minutes.
SEED = os.environ.get("FUZZ_SEED", "1")

# These would end the run's own login, or take away the things that the other requests are aimed at.
ENDINGS = r"^(POST /api/auth/logout|DELETE /api/account|DELETE /api/.*/\{(tournament|conversation)_id\})$"


@pytest.mark.timeout(900)
@pytest.mark.parametrize(("role", "paths"), [("guest", "^/(?!api/admin)"), ("admin", "^/api/admin")])
async def test_no_request_ends_in_a_server_error(system, tmp_path, monkeypatch, role, paths):
    monkeypatch.setenv("SHOUTAN_RATE_LIMITS", "off")
    await system.start("gateway", "billing", "chat", "tutor", "ocr")
    admin, guest = await system.admin(), await system.guest()
    tournament = await admin.create_tournament()
    async with running(load_service("extract"), system.settings):  # Stopped, so no made-up link is fetched.
        imported = await admin.upload(tournament, SAMPLES / "event/round3.xlsx")
    real_ids = {
        "tournament_id": tournament,
        "import_id": imported["id"],
        "conversation_id": await guest.open_conversation(tournament),
        "user_id": (await guest.ok("GET", "/api/account"))["id"],
    }
    lines = [
        f'"{place}.{name}" = "{value}"' for name, value in real_ids.items() for place in ("path", "body")
    ]
    (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))

    options = {
        "--header": f"Authorization: {(admin if role == 'admin' else guest).headers['Authorization']}",
        "--include-path-regex": paths,
        "--exclude-name-regex": ENDINGS,
        "--checks": "not_a_server_error",
        "--phases": PHASES,
        "--max-examples": EXAMPLES,
        "--seed": SEED,
        "--max-redirects": "0",
        "--generation-database": "none",
        "--generation-with-security-parameters": "false",
        "--suppress-health-check": "all",
        "--warnings": "off",
    }
    fuzzer = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{system.settings.local_url}/openapi.json"),
        *(f"{name}={value}" for name, value in options.items()),
        "--no-shrink",
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
    )
    report = (await fuzzer.communicate())[0].decode()
    print(report)
    assert fuzzer.returncode == 0
    assert re.search(r"\d{2,} generated", report)
