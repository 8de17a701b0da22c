"""Each peer as its own docs set it up. Each returns a function from a question to the answer's pieces."""

import json
from uuid import uuid4


def _as_function(tool):
    async def call(**arguments):
        return await tool.call(json.dumps(arguments))

    return call


def _aiohttp_client(url):
    from openai import AsyncOpenAI, DefaultAioHttpClient

    return AsyncOpenAI(base_url=url, api_key="none", http_client=DefaultAioHttpClient())


def agno(url, instructions, tools):
    from agno.agent import Agent
    from agno.models.openai.like import OpenAILike
    from agno.tools.function import Function

    functions = [
        Function(
            **tool.declaration["function"], entrypoint=_as_function(tool), skip_entrypoint_processing=True
        )
        for tool in tools
    ]
    model = OpenAILike(id="scripted", api_key="none", base_url=url, async_client=_aiohttp_client(url))
    agent = Agent(model=model, system_message=instructions, tools=functions, telemetry=False)

    async def answer(question):
        async for event in agent.arun(question, stream=True, session_id=uuid4().hex):
            if event.event == "RunContent" and event.content:
                yield event.content

    return answer


def pydantic_ai(url, instructions, tools):
    from pydantic_ai import Agent, Tool
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    def wrap(tool):
        declared = tool.declaration["function"]
        return Tool.from_schema(
            _as_function(tool), tool.name, declared["description"], declared["parameters"]
        )

    model = OpenAIChatModel("scripted", provider=OpenAIProvider(openai_client=_aiohttp_client(url)))
    agent = Agent(model, instructions=instructions, tools=list(map(wrap, tools)))

    async def answer(question):
        async with agent.run_stream(question) as run:
            async for text in run.stream_text(delta=True):
                yield text

    return answer


def trpc_agent(url, instructions, tools):
    from trpc_agent_sdk.agents import LlmAgent
    from trpc_agent_sdk.models import OpenAIModel, shared_http_client_provider_factory
    from trpc_agent_sdk.runners import Runner
    from trpc_agent_sdk.sessions import InMemorySessionService
    from trpc_agent_sdk.tools import BaseTool
    from trpc_agent_sdk.types import Content, FunctionDeclaration, Part

    class Query(BaseTool):
        def __init__(self, tool):
            super().__init__(name=tool.name, description=tool.declaration["function"]["description"])
            self._call, self._declared = (
                _as_function(tool),
                FunctionDeclaration(**tool.declaration["function"]),
            )

        def _get_declaration(self):
            return self._declared

        async def _run_async_impl(self, *, tool_context, args):
            return await self._call(**args)

    model = OpenAIModel(
        "scripted",
        api_key="none",
        base_url=url,
        http_client_provider_factory=shared_http_client_provider_factory,
    )
    agent = LlmAgent(name="assistant", model=model, instruction=instructions, tools=list(map(Query, tools)))
    runner = Runner(app_name="hall", agent=agent, session_service=InMemorySessionService())

    async def answer(question):
        content = Content(parts=[Part.from_text(text=question)])
        async for event in runner.run_async(user_id="parent", session_id=uuid4().hex, new_message=content):
            for part in (event.partial and event.content and event.content.parts) or ():
                if part.text:
                    yield part.text

    return answer
