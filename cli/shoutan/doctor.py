"""`shoutan doctor`: tries each server and each model, and names the fix for what fails."""

import asyncio
import base64
import io
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, get_args

import orjson
from PIL import Image
from pydantic import BaseModel
from redis.asyncio import Redis, RedisError
from sqlalchemy import text

from shoutan.launcher.home import running_settings
from shoutan.services import SERVICES
from shoutan_common.bus import open_bus
from shoutan_common.db import open_database
from shoutan_common.db.migrate import is_current
from shoutan_common.errors import SetupError
from shoutan_common.llm.agents import Agent
from shoutan_common.llm.connection import Connection
from shoutan_common.llm.endpoints import endpoints_for
from shoutan_common.llm.errors import ModelError, ToolsUnsupported
from shoutan_common.llm.reply import Reply, is_json
from shoutan_common.llm.request import Request
from shoutan_common.llm.tools import declare
from shoutan_common.settings import Role, Settings, unreachable

Check = Callable[[], Awaitable[None]]

PROBE = Agent("doctor", "chat", 0.1, 1_024, deadline=60)


class Sum(BaseModel):
    """Hand in the answer."""

    total: int


def run_doctor() -> bool:
    return asyncio.run(_examine(running_settings()))


async def _examine(settings: Settings) -> bool:
    servers = {"PostgreSQL": _database, "NATS": _nats, "Redis": _redis, "services": _services}
    healthy = [await _passes(name, partial(check, settings)) for name, check in servers.items()]

    endpoints = dict.fromkeys(each for role in get_args(Role) for each in endpoints_for(settings, role))
    if not endpoints:
        print("note  No model is set, so answers are the plain facts.")
    async with AsyncExitStack() as stack:
        for endpoint in endpoints:
            connection = Connection(endpoint)
            stack.push_async_callback(connection.close)
            name = f"{endpoint.model} ({(await connection.profile()).provider})"
            healthy.append(await _passes(f"{name} streaming", partial(_streams, connection)))
            if healthy[-1]:
                sees = endpoint in endpoints_for(settings, "vision")
                checks = {"usage": _counts, "tools": _calls_tools} | ({"vision": _sees} if sees else {})
                for what, check in checks.items():
                    healthy.append(await _passes(f"{name} {what}", partial(check, connection)))
    return all(healthy)


async def _passes(name: str, check: Check) -> bool:
    try:
        await check()
    except SetupError as error:
        print(f"FAIL  {name}: {error}", flush=True)
        return False
    print(f"ok    {name}", flush=True)
    return True


async def _database(settings: Settings) -> None:
    url = settings.server_url("database")
    async with open_database(url) as db:
        if not await db.value(text("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'")):
            raise SetupError("The server lacks pgvector. Install that extension.")
    if not await is_current(url):
        raise SetupError("The schema is out of date. Run `shoutan migrate`.")


async def _nats(settings: Settings) -> None:
    async with open_bus(settings.server_url("nats")) as bus:
        found = bus.nats.connected_server_version
        if (found.major, found.minor, found.patch) < (2, 9, 10):
            raise SetupError("Upgrade nats-server to 2.9.10 or later.")


async def _redis(settings: Settings) -> None:
    url = settings.server_url("redis")
    try:
        async with Redis.from_url(url, socket_timeout=3) as client:
            await client.ping()
    except (RedisError, ValueError) as error:
        raise unreachable("redis", url, error) from None


async def _services(settings: Settings) -> None:
    async with open_bus(settings.server_url("nats")) as bus:
        if silent := [name for name in SERVICES if not await bus.is_answering(name)]:
            raise SetupError(f"No answer from {', '.join(silent)}. Start them, or read their logs.")


async def _try(connection: Connection, content: Any, tools: list[dict[str, Any]] | None = None) -> Reply:
    request = Request(PROBE, [{"role": "user", "content": content}], tools or (), must_submit=bool(tools))
    reply = Reply()
    try:
        await asyncio.wait_for(connection.stream(request, reply, None), PROBE.deadline)
    except TimeoutError:
        raise SetupError(
            "No whole reply in a minute. Check the provider's load, or choose a faster model."
        ) from None
    except ToolsUnsupported:
        raise SetupError(
            "It refuses tools. Start vLLM with --enable-auto-tool-choice, or llama.cpp with --jinja, "
            "or choose a model that has them."
        ) from None
    except ModelError as error:
        raise SetupError(f"{error.advice} ({connection.endpoint.without_key(error.detail)})") from None
    return reply


async def _streams(connection: Connection) -> None:
    if not (await _try(connection, "Count from 1 to 5.")).streamed:
        raise SetupError("The reply came in one piece. Turn streaming on in the server, or in its proxy.")


async def _counts(connection: Connection) -> None:
    if (await _try(connection, "Say hello.")).usage(0).estimated:
        raise SetupError("It reports no token counts, so costs are estimates. Check SHOUTAN_LLM_PROVIDER.")


async def _calls_tools(connection: Connection) -> None:
    reply = await _try(connection, "Call submit with the total of 2 and 3.", [declare("submit", Sum)])
    arguments = [orjson.loads(call.arguments) for call in reply.tool_calls if is_json(call.arguments)]
    if {"total": 5} not in arguments:
        raise SetupError("It did not call the tool as asked. Choose a model that is trained for tools.")


async def _sees(connection: Connection) -> None:
    Image.new("RGB", (128, 128), "green").save(picture := io.BytesIO(), "JPEG")
    url = f"data:image/jpeg;base64,{base64.b64encode(picture.getvalue()).decode()}"
    question = {"type": "text", "text": "What colour is this picture? Answer with one English word."}
    reply = await _try(connection, [question, {"type": "image_url", "image_url": {"url": url}}])
    if "green" not in reply.text.lower():
        raise SetupError("It cannot see. Name a vision model in SHOUTAN_LLM_ROLES__VISION__MODEL.")
