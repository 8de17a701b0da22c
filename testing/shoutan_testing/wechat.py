"""A stand-in for api.weixin.qq.com, which refuses what WeChat's documentation says it refuses."""

import asyncio
import json
import re
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from uuid import uuid4

from aiohttp import web

from shoutan_testing.http import serving

APP_ID, APP_SECRET = "wx0123456789abcdef", "fake-app-secret"
MINUTE, HOUR = 60, 3_600

_DATE, _TIME = r"\d{4}[-年]\d\d?[-月]\d\d?日?", r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?"
_MOMENT = rf"({_DATE}( {_TIME})?|{_TIME})"
VALUE_RULES = {
    "thing": r".{1,20}",
    "name": r".{1,10}|[A-Za-z ]{1,20}",
    "phrase": r"[\u4e00-\u9fff]{1,5}",
    "number": r"(?=.{1,32}$)\d+(\.\d+)?",
    "character_string": r"[!-~]{1,32}",
    **dict.fromkeys(("time", "date"), rf"{_MOMENT}( ?~ ?{_MOMENT})?"),
}


class Refusal(Exception):
    """Its argument is the `errcode`."""


def require(condition, errcode):
    if not condition:
        raise Refusal(errcode)


class FakeWeChat:
    def __init__(self):
        self.url = None
        self.verdicts = {}  # A phrase, and "review" or "risky" for the texts that have it.
        self.templates = {}  # A template's id, and its keys.
        self.grants = Counter()  # (openid, template id), and how many messages the user has accepted.
        self.blocked = set()  # The openids of high-risk users.
        self.failures = []  # For the next calls: an errcode, or "hang_up".
        self.delay = 0
        self.daily_checks = 2_000_000  # 100 for an app that is not published.
        self.checked, self.sent, self.token_requests = [], [], []
        self._codes, self._last_seen, self._tokens, self._sending = {}, {}, {}, set()
        self._calls, self._skipped = defaultdict(list), 0

    def login(self, openid):
        """What `wx.login` gives a user who opens the mini-program."""
        code = uuid4().hex
        self._codes[code], self._last_seen[openid] = (openid, self._now()), self._now()
        return code

    def skip(self, seconds):
        self._skipped += seconds

    def revoke_tokens(self):
        self._tokens.clear()

    @property
    def environment(self):
        names = ("SHOUTAN_WECHAT_BASE_URL", "SHOUTAN_WECHAT_APP_ID", "SHOUTAN_WECHAT_APP_SECRET")
        return dict(zip(names, (self.url, APP_ID, APP_SECRET), strict=True))

    @contextmanager
    def running(self):
        handlers = {
            "/sns/jscode2session": self._code_to_session,
            "/cgi-bin/stable_token": self._stable_token,
            "/wxa/msg_sec_check": self._check_text,
            "/cgi-bin/message/subscribe/send": self._send_message,
        }
        app = web.Application(middlewares=[self._answer])
        app.add_routes(web.route("*", path, handler) for path, handler in handlers.items())
        with serving(app) as self.url:
            yield self

    @web.middleware
    async def _answer(self, request, handler):
        """Failures too are HTTP 200, in JSON that calls itself plain text."""
        await asyncio.sleep(self.delay)
        failure = self.failures.pop(0) if self.failures else None
        if failure == "hang_up":
            request.transport.close()
        try:
            require(not failure, failure)
            reply = await handler(request)
        except Refusal as refusal:
            reply = {"errcode": refusal.args[0], "errmsg": f"refused, rid: {uuid4().hex}"}
        return web.Response(text=json.dumps(reply))

    async def _code_to_session(self, request):
        _check_app(request.query, "authorization_code")
        code = request.query.get("js_code")
        require(code in self._codes, 40029)
        require(self._codes[code], 40163)
        (openid, issued), self._codes[code] = self._codes[code], None
        require(self._now() - issued < 5 * MINUTE, 40029)
        require(openid not in self.blocked, 40226)
        require(self._within_quota(openid, 100, MINUTE), 45011)
        return {"openid": openid, "session_key": "fake-session-key"}

    async def _stable_token(self, request):
        body = await _json(request)
        _check_app(body, "client_credential")
        self.token_requests.append(body)
        if body.get("force_refresh") and self._within_quota("force", 1, 30):
            self.revoke_tokens()
        if max(self._tokens.values(), default=0) - self._now() <= 5 * MINUTE:
            self._tokens[uuid4().hex * 16] = self._now() + 2 * HOUR
        token = max(self._tokens, key=self._tokens.get)
        return {"access_token": token, "expires_in": round(self._tokens[token] - self._now())}

    async def _check_text(self, request):
        body = await self._authorised(request)
        require(body.get("version") == 2 and body.get("content"), 47001)
        require(len(body["content"]) <= 2_500, 47001)  # The limit is documented; the code for it is not.
        require(body.get("scene") in (1, 2, 3, 4), 40129)
        require(body.get("openid") in self._last_seen, 40003)
        require(self._now() - self._last_seen[body["openid"]] < 2 * HOUR, 61010)
        require(self._within_quota("checks a minute", 4_000, MINUTE), 44991)
        require(self._within_quota("checks a day", self.daily_checks, 24 * HOUR), 45009)
        self.checked.append(body["content"])
        raw = await request.text()  # Escaped text is not decoded before it is inspected.
        found = {verdict for phrase, verdict in self.verdicts.items() if phrase in raw}
        suggest = next((verdict for verdict in ("risky", "review") if verdict in found), "pass")
        result = {"suggest": suggest, "label": 21000 if found else 100}
        return {"errcode": 0, "errmsg": "ok", "trace_id": uuid4().hex, "result": result, "detail": []}

    async def _send_message(self, request):
        body = await self._authorised(request)
        openid, template, data = body.get("touser"), body.get("template_id"), body.get("data", {})
        require(openid in self._last_seen, 40003)
        require(template in self.templates, 40037)
        require(body.get("miniprogram_state", "formal") in ("developer", "trial", "formal"), 47003)
        for key in self.templates[template]:
            value = str(data.get(key, {}).get("value", ""))
            require(value.isprintable() and re.fullmatch(VALUE_RULES[key.rstrip("0123456789")], value), 47003)
            require(not any(phrase in value for phrase in self.verdicts), 45168)
        require(openid not in self._sending, 43108)
        require(self.grants[openid, template] > 0, 43101)
        self.grants[openid, template] -= 1
        self.sent.append(body)
        self._sending.add(openid)
        try:
            await asyncio.sleep(0.05)  # Long enough for a parallel send to meet this one.
        finally:
            self._sending.remove(openid)
        return {"errcode": 0, "errmsg": "ok"}

    async def _authorised(self, request):
        token = request.query.get("access_token")
        require(token in self._tokens, 40001)
        require(self._tokens[token] > self._now(), 42001)
        return await _json(request)

    def _within_quota(self, name, count, seconds):
        calls = self._calls[name] = [at for at in self._calls[name] if at > self._now() - seconds]
        if allowed := len(calls) < count:
            calls.append(self._now())
        return allowed

    def _now(self):
        return time.time() + self._skipped


def _check_app(fields, grant_type):
    require(fields.get("appid"), 41002)
    require(fields.get("secret"), 41004)
    require(fields["appid"] == APP_ID, 40013)
    require(fields["secret"] == APP_SECRET, 40125)
    require(fields.get("grant_type") == grant_type, 47001)


async def _json(request):
    require(request.method == "POST", 43002)
    require(await request.read(), 44002)
    try:
        return await request.json()
    except ValueError:
        raise Refusal(47001) from None
