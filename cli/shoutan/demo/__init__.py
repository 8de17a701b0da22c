"""A made-up tournament in mid-play, loaded through the routes that an organiser uses."""

import time
from collections.abc import Callable
from pathlib import Path

from shoutan.api import Api
from shoutan.demo.courses import load_courses
from shoutan.demo.rulebook import store_rulebook
from shoutan.demo.rules import set_rules
from shoutan_common.errors import SetupError

NAME = "青岚市新春少儿围棋赛（演示）"
QUESTION = "林知远下一轮对谁"
EXAMPLE = f"{QUESTION} -t {NAME}"
SHEETS = Path(__file__).with_name("sheets")
PATIENCE_SECONDS = 60


def load_demo(api: Api, say: Callable[[str], None]) -> str:
    """Returns what to ask. It is published last, so a load that was cut short is finished next time."""
    load_courses(api, say)
    existing = next(
        (each for each in api.get("/api/admin/tournaments", params={"q": NAME}) if each["name"] == NAME), None
    )
    if existing and existing["published"]:
        return EXAMPLE

    say("Importing the demo tournament")
    tournament_id = (existing or api.post("/api/admin/tournaments", json={"name": NAME}))["id"]
    set_rules(api, tournament_id)
    for sheet in sorted(SHEETS.iterdir()):
        upload = {"file": (sheet.name, sheet.read_bytes())}
        _await_import(
            api, api.post("/api/admin/imports", files=upload, data={"tournament_id": tournament_id})["id"]
        )
    store_rulebook(api, tournament_id)
    api.post(f"/api/admin/tournaments/{tournament_id}/publish")
    return EXAMPLE


def _await_import(api: Api, import_id: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (state := api.get(f"/api/admin/imports/{import_id}"))["status"] != "done":
        if state["status"] not in ("queued", "running") or time.monotonic() > deadline:
            raise SetupError(f"The demo sheet {state['filename']} is {state['status']}: {state['error']}")
        time.sleep(0.02)
