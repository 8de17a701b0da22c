"""One agent's work on one task: its model calls, under one deadline, each with a cost event."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from prometheus_client import Counter

from shoutan_common.llm import submission
from shoutan_common.llm.agents import Agent
from shoutan_common.llm.errors import (
    BudgetSpent,
    ContentRefused,
    CutOff,
    DeadlinePassed,
    InvalidSubmission,
    ModelError,
    ModelsOff,
    ToolsUnsupported,
)
from shoutan_common.llm.meter import Meter, SendCost, cost_of_call
from shoutan_common.llm.prices import to_coins
from shoutan_common.llm.reply import Reply, ToolCall
from shoutan_common.llm.request import ChatMessage, Request
from shoutan_common.llm.tools import Arguments, Tool, declare
from shoutan_common.messages.billing import Account, Price, TokensSpent, Usage

if TYPE_CHECKING:
    from shoutan_common.llm.connection import Connection, OnText

log = logging.getLogger(__name__)

CALLS = Counter("shoutan_model_calls", "Model calls, by how they ended", ["agent", "model", "outcome"])


class Run:
    def __init__(
        self,
        agent: Agent,
        account: Account,
        connections: Sequence["Connection"],
        meter: Meter,
        send_last_cost: SendCost | None,
    ) -> None:
        self.costs: list[TokensSpent] = []
        self._agent = agent
        self._account = account
        self._connections = list(connections)
        self._meter = meter
        self._send_last_cost = send_last_cost
        self._deadline = asyncio.get_running_loop().time() + agent.deadline

    @property
    def coins(self) -> int:
        return to_coins(sum((cost.yuan for cost in self.costs), Decimal()))

    async def converse(
        self,
        messages: Sequence[ChatMessage],
        tools: Sequence[Tool[Any]] = (),
        on_text: "OnText | None" = None,
    ) -> str:
        """Let the model talk and use tools. Its last call has none, so that it must answer."""
        history = list(messages)
        declared = [tool.declaration for tool in tools]
        async with self._in_time():
            for _ in range(self._agent.max_calls - 1):
                reply = await self._call(Request(self._agent, history, declared), on_text)
                if not reply.tool_calls:
                    return reply.text
                answers = await asyncio.gather(*(_answer(call, tools) for call in reply.tool_calls))
                history += [reply.as_message(), *answers]
            if text := (await self._call(Request(self._agent, history), on_text)).text:
                return text
        raise ModelError("the model called a tool that was not offered")

    async def submit(
        self,
        messages: Sequence[ChatMessage],
        schema: type[Arguments],
        check: Callable[[Arguments], Sequence[str]] = lambda _: (),
    ) -> Arguments:
        """Have the model fill in `schema`. Its faults, and those that `check` lists, go back once."""
        history = list(messages)
        async with self._in_time():
            for _ in range(2):
                reply = await self._ask_to_submit(history, schema)
                try:
                    return submission.read(reply, schema, check)
                except submission.Rejected as rejected:
                    faults = str(rejected)
                    history += submission.ask_again(reply, faults)
        raise InvalidSubmission(faults)

    async def submit_or_say(
        self, messages: Sequence[ChatMessage], schema: type[Arguments]
    ) -> Arguments | str:
        """One call: `schema` filled in, or else whatever the model said."""
        async with self._in_time():
            reply = await self._ask_to_submit(messages, schema)
        try:
            return submission.read(reply, schema, lambda _: ())
        except submission.Rejected as rejected:
            if reply.text:
                return reply.text
            raise InvalidSubmission(str(rejected)) from None

    async def _ask_to_submit(self, messages: Sequence[ChatMessage], schema: type[Arguments]) -> Reply:
        declared = [declare(submission.TOOL_NAME, schema)]
        return await self._call(Request(self._agent, messages, declared, must_submit=True), None)

    @asynccontextmanager
    async def _in_time(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout_at(self._deadline):
                yield
        except TimeoutError:
            raise DeadlinePassed from None

    async def _call(self, request: Request, on_text: "OnText | None") -> Reply:
        """Turn to the fallback model, for the rest of the run, if this one fails before showing anything."""
        while True:
            connection, reply = self._connections[0], Reply()
            sent_tools = bool(request.tools) and connection.use_tools
            try:
                await self._stream_and_report(connection, request, reply, on_text)
                return reply
            except (BudgetSpent, ModelsOff, CutOff, ContentRefused):
                raise
            except ModelError as error:
                if isinstance(error, ToolsUnsupported) and sent_tools:
                    connection.use_tools = False
                elif len(self._connections) > 1 and not (on_text and reply.text):
                    del self._connections[0]
                else:
                    raise

    async def _stream_and_report(
        self, connection: "Connection", request: Request, reply: Reply, on_text: "OnText | None"
    ) -> None:
        endpoint, outcome, refused = connection.endpoint, "interrupted", False
        price = await self._meter.admit(endpoint.model)
        try:
            await connection.stream(request, reply, on_text)
            if request.must_submit:
                submission.check_whole(reply)
            outcome = "ok"
        except ModelError as error:
            outcome, refused = error.outcome, not reply.began
            detail = endpoint.without_key(error.detail)
            log.warning(
                error.advice, extra={"agent": self._agent.name, "model": endpoint.model, "cause": detail}
            )
            raise
        finally:
            usage = Usage() if refused else reply.usage(request.estimated_tokens())
            send = self._send_last_cost if outcome == "ok" and not reply.tool_calls else None
            await asyncio.shield(self._meter.report(self._book(endpoint.model, outcome, usage, price), send))

    def _book(self, model: str, outcome: str, usage: Usage, price: Price) -> TokensSpent:
        CALLS.labels(self._agent.name, model, outcome).inc()
        cost = cost_of_call(self._agent.name, model, outcome, self._account, usage, price)
        self.costs.append(cost)
        return cost


async def _answer(call: ToolCall, tools: Sequence[Tool[Any]]) -> ChatMessage:
    for tool in tools:
        if tool.name == call.name:
            return call.answer(await tool.call(call.arguments))
    return call.answer(f"没有这个工具。可用的工具：{'、'.join(tool.name for tool in tools)}")
