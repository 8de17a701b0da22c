"""The checks of a model. Each makes one short call, and raises a `SetupError` that names the fix."""

import asyncio
import base64
import io
from contextlib import aclosing, suppress
from typing import Any

from PIL import Image
from pydantic import BaseModel, ValidationError

from shoutan_common.errors import SetupError
from shoutan_common.llm.agents import Agent
from shoutan_common.llm.connection import Connection
from shoutan_common.llm.embeddings import EmbeddingEndpoint, EmbeddingSettings
from shoutan_common.llm.errors import KeyRejected, ModelError, ToolsUnsupported
from shoutan_common.llm.reply import Reply
from shoutan_common.llm.request import Request
from shoutan_common.llm.tools import declare

PROBE = Agent("doctor", "chat", 0.1, 1_024, deadline=60)


class Sum(BaseModel):
    """Hand in the answer."""

    total: int


async def streams(connection: Connection) -> None:
    if not (await probe(connection, "Count from 1 to 5.")).streamed:
        raise SetupError("The reply came in one piece. Turn streaming on in the server, or in its proxy.")


async def counts(connection: Connection) -> None:
    if (await probe(connection, "Say hello.")).usage(0).estimated:
        raise SetupError("It reports no token counts, so costs are estimates. Check SHOUTAN_LLM_PROVIDER.")


async def calls_tools(connection: Connection) -> None:
    reply = await probe(connection, "Call submit with the total of 2 and 3.", [declare("submit", Sum)])
    for call in reply.tool_calls:
        with suppress(ValidationError):
            if Sum.model_validate_json(call.arguments).total == 5:
                return
    raise SetupError("It did not call the tool as asked. Choose a model that is trained for tools.")


async def sees(connection: Connection) -> None:
    Image.new("RGB", (128, 128), "green").save(picture := io.BytesIO(), "JPEG")
    url = f"data:image/jpeg;base64,{base64.b64encode(picture.getvalue()).decode()}"
    question = {"type": "text", "text": "What colour is this picture? Answer with one English word."}
    reply = await probe(connection, [question, {"type": "image_url", "image_url": {"url": url}}])
    if "green" not in reply.text.lower():
        raise SetupError("It cannot see. Name a vision model in SHOUTAN_LLM_ROLES__VISION__MODEL.")


async def embeds(base_url: str, settings: EmbeddingSettings) -> None:
    try:
        async with aclosing(EmbeddingEndpoint(base_url, settings)) as endpoint:
            await endpoint.ask(["围棋"], PROBE.deadline)
    except ModelError as error:
        cause = error.detail.partition(":")[0]  # The provider's own words may quote the key.
        raise SetupError(
            f"It gave no vector ({cause}). Check the SHOUTAN_EMBEDDINGS_ URL, model and key."
        ) from None


async def probe(connection: Connection, content: Any, tools: list[dict[str, Any]] | None = None) -> Reply:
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
    except KeyRejected:
        raise SetupError(
            "The key was rejected. Check SHOUTAN_LLM_API_KEY, or this model's own API_KEY."
        ) from None
    except ModelError as error:
        raise SetupError(f"{error.advice} ({connection.endpoint.without_key(error.detail)})") from None
    return reply
