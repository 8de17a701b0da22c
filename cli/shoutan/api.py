"""The gateway, as the commands call it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import UUID

import httpx2

from shoutan_common.errors import Conflict, NotFound, SetupError, ShoutanError
from shoutan_common.settings import Settings


class Api:
    def __init__(self, http: httpx2.Client) -> None:
        self._http = http

    def get(self, path: str, **options: Any) -> Any:
        return _checked(self._http.get(path, **options)).json()

    def post(self, path: str, **options: Any) -> Any:
        return _checked(self._http.post(path, **options)).json()

    def put(self, path: str, **options: Any) -> Any:
        return _checked(self._http.put(path, **options)).json()

    def events(self, path: str, **options: Any) -> Iterator[tuple[str, Any]]:
        with self._http.stream("POST", path, **options) as response:
            for event in httpx2.EventSource(_checked(response)):
                yield event.event, json.loads(event.data)

    def is_ready(self) -> bool:
        try:
            return self._http.get("/readyz").is_success
        except httpx2.TransportError:
            return False

    def log_in(self, token: str) -> None:
        self._http.headers["Authorization"] = f"Bearer {token}"

    def log_in_as_admin(self, settings: Settings) -> None:
        if settings.admin_token is None:
            raise SetupError("SHOUTAN_ADMIN_TOKEN is not set. Set it, or start `shoutan up`.")
        self.log_in(settings.admin_token.get_secret_value())


@contextmanager
def open_api(settings: Settings) -> Iterator[Api]:
    try:
        with httpx2.Client(base_url=settings.local_url, timeout=60, trust_env=False) as http:
            yield Api(http)
    except httpx2.TransportError as error:
        raise SetupError(f"No answer from {settings.local_url} ({error}). Is `shoutan up` running?") from None


def find_tournament(api: Api, listing: str, wanted: str) -> str:
    """The id of the one tournament with this id or name, among those that the route `listing` shows."""
    with suppress(ValueError):
        tournament_id = str(UUID(wanted))
        api.get(f"{listing}/{tournament_id}")  # Raises if there is none.
        return tournament_id
    alike = api.get(listing, params={"q": wanted, "limit": 2_000}) or api.get(listing)
    matches = [each for each in alike if each["name"] == wanted]
    if len(matches) == 1:
        return str(matches[0]["id"])
    choices = "".join(f"\n  {each['id']}  {each['name']}" for each in (matches or alike)[:20])
    if matches:
        raise Conflict(f"有几个赛事都叫“{wanted}”，请改用 id：{choices}")
    raise NotFound(f"找不到赛事“{wanted}”。{choices}")


def _checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_success:
        return response
    response.read()
    if response.headers.get("content-type") == "application/problem+json":
        raise ShoutanError(response.json()["detail"])
    raise SetupError(f"{response.url} answered {response.status_code}. Is that Shoutan's port?")
