"""One model at one provider: sends a request and streams the reply."""

import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress

import httpx2
import openai
import orjson

from shoutan_common.llm.endpoints import Endpoint
from shoutan_common.llm.errors import KeyRejected, ModelDown, classify
from shoutan_common.llm.profiles import Profile, profile_for, provider_at, provider_behind
from shoutan_common.llm.reply import Reply
from shoutan_common.llm.request import Request
from shoutan_common.llm.transport import RestingStream, RestingTransport

OnText = Callable[[str], Awaitable[bool | None]]  # True while its reader has yet to see a word.

# The first text goes out at once, and the rest on the ticks of one clock. As every stream wakes at the same
# tick, their frames cross NATS together, in one write.
TICK_SECONDS = 0.1
BACKLOG_BYTES = 32_768  # A read this large means that more is waiting.
CONNECT_SECONDS = 10
MAX_RETRY_AFTER = 600


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.use_tools = True
        self._profile: Profile | None = None
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key,
            max_retries=0,  # The job runner retries, and each try is its own cost record.
            http_client=httpx2.AsyncClient(transport=RestingTransport()),
        )

    async def profile(self) -> Profile:
        if self._profile is None:
            endpoint = self.endpoint
            provider = endpoint.provider or provider_at(endpoint.base_url)
            if provider is None:
                owners: set[str] = set()
                with suppress(KeyRejected):  # The call itself will say so.
                    owners = await endpoint.model_owners()
                provider = provider_behind(owners, endpoint.model)
            self._profile = profile_for(provider, endpoint.model)
        return self._profile

    async def stream(self, request: Request, reply: Reply, on_text: OnText | None) -> None:
        """Fill `reply`, which stays the caller's so that a failed call can still be costed."""
        profile = await self.profile()
        awaited: bool | None = True  # Moderation may hold the first text back until more has come.

        async def show() -> None:
            nonlocal awaited
            if text := reply.take_new_text():
                awaited = await on_text(text) if on_text else False

        async with aclosing(await self._post(request, profile)) as response:
            stream: RestingStream = response.extensions["stream"]
            heard = time.monotonic()
            try:
                while data := await stream.read():
                    heard = _last_heard(data, heard, request.agent.silence)
                    try:
                        reply.feed(data)
                    finally:  # Text that came in the same read as an error is still shown.
                        await show()
                    if reply.ended:
                        break
                    if not awaited and not reply.finish_reason and len(data) < BACKLOG_BYTES:
                        await stream.rest(_until_next_tick())
            except httpx2.TransportError as error:
                raise ModelDown(str(error)) from None
        reply.close()
        await show()
        reply.check(request.agent.output_cap)
        if not reply.text and not reply.tool_calls:
            if not (profile.answers_in_reasoning and reply.reasoning):
                raise ModelDown("the reply was empty")
            reply.text, reply.reasoning = reply.reasoning, ""
            await show()

    async def _post(self, request: Request, profile: Profile) -> httpx2.Response:
        body = orjson.dumps(request.body(self.endpoint.model, profile, self.use_tools))
        timeout = httpx2.Timeout(request.agent.silence, connect=CONNECT_SECONDS)
        try:
            return await self._client.post(
                "/chat/completions",
                content=body,
                cast_to=httpx2.Response,
                stream=True,
                options={"timeout": timeout},
            )
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after", "")
            retry_after = min(int(wait), MAX_RETRY_AFTER) if wait.isdecimal() else None
            raise classify(error.status_code, str(error.body), retry_after) from None
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            raise ModelDown(str(error.__cause__ or error)) from None

    async def close(self) -> None:
        await self._client.close()


def _last_heard(data: bytes, before: float, silence: float | None) -> float:
    """Keep-alive lines defeat the socket's timeout, and count as silence here."""
    if b"data:" in data:
        return time.monotonic()
    if silence and time.monotonic() - before > silence:
        raise ModelDown("it sent only keep-alive lines")
    return before


def _until_next_tick() -> float:
    return TICK_SECONDS - time.monotonic() % TICK_SECONDS + 0.001  # Timers may fire a millisecond early.
