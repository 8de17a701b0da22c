from typing import Literal

Kind = Literal["outage", "quota", "credentials", "user_away", "bad_request"]

NO_ANSWER = -2  # Ours: WeChat was not reached, was too slow, or did not send its JSON.
STALE_TOKEN = frozenset({40001, 40014, 42001})

KINDS: dict[int, Kind] = {
    **dict.fromkeys((-1, NO_ANSWER), "outage"),
    **dict.fromkeys((44991, 45009, 45011), "quota"),
    **dict.fromkeys((*STALE_TOKEN, 40013, 40125, 40164, 41002, 41004), "credentials"),
    61010: "user_away",  # Has not opened the mini-program for two hours.
}


class WeChatError(Exception):
    """Holds the code alone: a request's URL has the token or the app secret in it."""

    def __init__(self, code: int) -> None:
        self.code = code
        self.kind: Kind = KINDS.get(code, "bad_request")
        super().__init__(f"WeChat error {code} ({self.kind})")
