"""The one scripted model that every system uses, as its own process: `python -m ... PORT OPPONENTS.json`.

It shares two cores with what it measures, so its chunks are encoded once and written from timers.
"""

import asyncio
import json
import sys
from pathlib import Path

import uvloop
from aiohttp import web

FIRST_TOKEN_SECONDS = 0.4
CHUNKS = 200
GAP_SECONDS = 0.02
WORD = "棋"
LOOK_IT_UP = "请查一下"  # With these words it calls a tool even if it has the facts.


def pet_name(name):
    """As long as the name, and known to the model alone, so that Shoutan too needs a tool call."""
    return "".join(chr(0x3400 + ord(character) % 0x19B5) for character in name)


def encode(delta=None, finish=None, **rest):
    choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
    head = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    return framed(json.dumps(head | {"choices": choices} | rest, ensure_ascii=False))


def framed(data):
    event = f"data: {data}\n\n".encode()
    return b"%x\r\n%s\r\n" % (len(event), event)


class Model:
    def __init__(self, opponents):
        self.opponents = opponents
        self.players = {called: name for name in opponents for called in (name, pet_name(name))}
        self.totals = {"calls": 0, "prompt_tokens": 0}
        self.words = [
            encode({"role": "assistant", "content": WORD}),
            *[encode({"content": WORD})] * (CHUNKS - 1),
        ]

    async def complete(self, request):
        body = await request.json()
        if "下一轮对谁" not in str(body["messages"][-3:]):
            raise web.HTTPBadRequest(text="only questions are scripted, not the demo's digest")
        prompt = json.dumps([body["messages"], body.get("tools")], ensure_ascii=False, separators=(",", ":"))
        tokens = len(prompt.encode()) // 4
        self.totals["calls"] += 1
        self.totals["prompt_tokens"] += tokens

        chunks, finish = self._reply(body["messages"], prompt)
        usage = {
            "prompt_tokens": tokens,
            "completion_tokens": len(chunks),
            "total_tokens": tokens + len(chunks),
        }
        ending = encode({}, finish) + encode(usage=usage) + framed("[DONE]")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await self._write(request.transport, [*chunks[:-1], chunks[-1] + ending])
        return response

    def _reply(self, messages, prompt):
        asked = str(next(message["content"] for message in reversed(messages) if message["role"] == "user"))
        name = self.players[max((each for each in self.players if f"{each}下一轮对谁" in asked), key=len)]
        looked_up = messages[-1]["role"] == "tool"
        if self.opponents[name] in prompt and (looked_up or LOOK_IT_UP not in asked):
            return self.words, "stop"
        if looked_up:
            raise web.HTTPBadRequest(text="the tool's reply lacks the opponent")
        function = {"name": "query_player", "arguments": json.dumps({"player": name}, ensure_ascii=False)}
        call = {"index": 0, "id": "call_1", "type": "function", "function": function}
        return [encode({"role": "assistant", "tool_calls": [call]})], "tool_calls"

    async def _write(self, transport, chunks):
        loop = asyncio.get_running_loop()
        finished, began = asyncio.Event(), loop.time() + FIRST_TOKEN_SECONDS

        def write(index):
            if transport.is_closing():
                return finished.set()
            transport.write(chunks[index])
            if index + 1 == len(chunks):
                return finished.set()
            return loop.call_at(began + (index + 1) * GAP_SECONDS, write, index + 1)

        loop.call_at(began, write, 0)
        await finished.wait()

    async def take_totals(self, request):
        totals, self.totals = self.totals, dict.fromkeys(self.totals, 0)
        return web.json_response(totals)


if __name__ == "__main__":
    model = Model(json.loads(Path(sys.argv[2]).read_text()))
    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", model.complete), web.post("/totals", model.take_totals)])
    options = {"access_log": None, "print": None, "backlog": 4096, "shutdown_timeout": 0.1}
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), loop=uvloop.new_event_loop(), **options)
