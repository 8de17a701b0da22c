from collections.abc import Callable, Hashable
from importlib.metadata import version

from fastapi import Request, Response
from pydantic_core import to_json

from shoutan_tournament.views import TournamentView

RELEASE = version("shoutan")


def respond(
    request: Request, view: TournamentView, key: Hashable | None, build: Callable[[], object]
) -> Response:
    """JSON that is the same until the revision rises. With a key, it is encoded once for all who ask."""
    headers = {"ETag": f'W/"{RELEASE}-{view.revision}"', "Cache-Control": "no-cache"}
    if headers["ETag"].removeprefix("W/") in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    body = view.memo.get(key) or to_json(build())
    if key:
        view.memo[key] = body
    return Response(body, media_type="application/json", headers=headers)
