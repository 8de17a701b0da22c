"""`shoutan ask`: one question, as a new guest."""

import sys

from shoutan.api import find_tournament, open_api
from shoutan.launcher.home import running_settings
from shoutan_common.errors import NotFound, ShoutanError

PUBLISHED = "/api/tournaments"


def run_ask(question: str, tournament: str | None) -> None:
    with open_api(running_settings()) as api:
        if not (newest := api.get(PUBLISHED, params={"limit": 1})):
            raise NotFound("还没有已发布的赛事。")
        tournament_id = find_tournament(api, PUBLISHED, tournament) if tournament else newest[0]["id"]
        api.log_in(api.post("/api/auth/guest")["token"])
        conversation = api.post("/api/conversations", json={"tournament_id": tournament_id})["id"]

        for event, data in api.events(
            f"/api/conversations/{conversation}/messages", json={"content": question}
        ):
            if event == "delta":
                print(data["text"], end="", flush=True)
            elif event == "replace":
                print(f"\n{data['text']}", end="", flush=True)
            elif event == "error":
                raise ShoutanError(data["message"])
            elif event == "done":
                print(flush=True)
                if data["ai_label"]:
                    print(f"（{data['ai_label']}，花费 {data['coins']} 金币）", file=sys.stderr)
