"""A scripted OpenAI-compatible server, which refuses what the provider that it plays refuses."""

import asyncio
import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import uuid4

from aiohttp import web

from shoutan_testing.http import serving
from shoutan_testing.providers import PROVIDERS

KEY = "sk-scripted"


@dataclass
class Say:
    """A reply. `text` is one chunk or a list of them; `calls` holds (name, arguments) pairs."""

    text: str | list[str] = ""
    calls: list[tuple[str, dict | str]] = field(default_factory=list)
    reasoning: str = ""
    finish: str | None = None
    usage: tuple[int, int] | None = (1_000, 100)  # Prompt and completion tokens.
    delay: float = 0  # Before the first chunk.
    gap: float = 0  # Between chunks.
    then: str | None = None  # In place of the ending: "hang_up", or "stall" behind keep-alive lines.


@dataclass
class Refuse:
    status: int
    error: dict = field(default_factory=lambda: {"message": "refused"})
    headers: dict = field(default_factory=dict)


def submit(arguments, **options):
    return Say(calls=[("submit", arguments)], **options)


class ScriptedModel:
    """Replies come from `script` in order, then from `respond(body)`."""

    def __init__(self, provider="generic"):
        self.provider = PROVIDERS[provider]
        self.can_call_tools = True
        self.requests = []
        self.headers = []
        self.replies = []
        self.respond = lambda body: Refuse(500, {"message": "the script has run out"})
        self.url = None

    def script(self, *replies):
        self.replies += [Say(reply) if isinstance(reply, str) else reply for reply in replies]

    @property
    def settings(self):
        return {"llm_base_url": self.url, "llm_api_key": KEY, "llm_model": self.provider.model}

    @contextmanager
    def running(self):
        app = web.Application(client_max_size=48 * 2**20)
        app.add_routes(
            [web.get("/v1/models", self._models), web.post("/v1/chat/completions", self._complete)]
        )
        with serving(app) as url:
            self.url = f"{url}/v1"
            yield self

    async def _models(self, request):
        if refusal := _check_key(request):
            return _error(refusal)
        return web.json_response({"data": [{"id": self.provider.model, "owned_by": self.provider.owner}]})

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(body)
        self.headers.append(request.headers)
        reply = _check_key(request) or self._check_body(body)
        reply = reply or (self.replies.pop(0) if self.replies else self.respond(body))
        return _error(reply) if isinstance(reply, Refuse) else await self._stream(request, body, reply)

    def _check_body(self, body):
        if body.get("tools") and not self.can_call_tools:
            status, message = self.provider.no_tools
            return Refuse(status, {"message": message})
        error = self.provider.refusal(body)
        return error and Refuse(400, error)

    async def _stream(self, request, body, reply):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        head = {"id": uuid4().hex, "object": "chat.completion.chunk", "created": 0, "model": body["model"]}

        async def send(**chunk):
            await response.write(f"data: {json.dumps(head | chunk, ensure_ascii=False)}\n\n".encode())

        await asyncio.sleep(reply.delay)
        for delta in self._deltas(reply):
            await send(choices=[{"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": None}])
            await asyncio.sleep(reply.gap)
        while reply.then == "stall":
            await response.write(b": keep-alive\n\n")
            await asyncio.sleep(0.05)
        if reply.then == "hang_up":
            request.transport.close()
            return response

        finish = reply.finish or ("tool_calls" if reply.calls else "stop")
        usage = reply.usage and dict(zip(("prompt_tokens", "completion_tokens"), reply.usage, strict=True))
        usage = usage and usage | {"total_tokens": sum(reply.usage)}
        at_finish = self.provider.usage == "finishing_chunk"
        await send(
            choices=[{"index": 0, "delta": {}, "finish_reason": finish}], usage=usage if at_finish else None
        )
        if not at_finish and body.get("stream_options", {}).get("include_usage"):
            await send(choices=[], usage=usage)
        await response.write_eof(b"data: [DONE]\n\n")
        return response

    def _deltas(self, reply):
        if reply.reasoning:
            yield {self.provider.reasoning_field: reply.reasoning}
        for text in [reply.text] if isinstance(reply.text, str) else reply.text:
            yield {"content": text}
        for index, (name, arguments) in enumerate(reply.calls):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
            opening = {"id": f"call_{uuid4().hex[:8]}", "type": "function"}
            yield {
                "tool_calls": [opening | {"index": index, "function": {"name": name, "arguments": text[:5]}}]
            }
            yield {"tool_calls": [{"index": index, "function": {"arguments": text[5:]}}]}


def _check_key(request):
    sent = request.headers.get("Authorization")
    return sent != f"Bearer {KEY}" and Refuse(401, {"message": f"Incorrect API key: {sent}"})


def _error(refusal):
    return web.json_response({"error": refusal.error}, status=refusal.status, headers=refusal.headers)
