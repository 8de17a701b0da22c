"""A peer behind FastAPI, with Shoutan's own prompt and seven tools on the same database.

It has no login, history, moderation or billing, which is to its advantage.
"""

import json
import os
import time
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace
from uuid import UUID

from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from benchmarks.hall import frameworks
from shoutan_chat.library import Library
from shoutan_chat.prompt import system_prompt
from shoutan_chat.timing import Stopwatch
from shoutan_chat.tools import Toolbox
from shoutan_common.settings import Settings


async def ignore(event):
    pass


@asynccontextmanager
async def lifespan(app):
    settings, tournament = Settings(), UUID(os.environ["TOURNAMENT"])
    async with AsyncExitStack() as cleanup:
        library = Library(SimpleNamespace(settings=settings, cleanup=cleanup))
        await library.open()
        dossier = await library.dossier(tournament)

        def on_current_facts(tool):
            return replace(tool, function=lambda asked: tool.function(asked.model_copy(update=own)))

        own = {"tournament_id": tournament}  # So that each call checks the database for a newer round.
        tools = Toolbox(library, dossier, SimpleNamespace(send=ignore), Stopwatch()).tools()
        build = getattr(frameworks, os.environ["PEER"])
        instructions = system_prompt(None, dossier.context, "")
        app.state.answer = build(settings.llm_base_url, instructions, list(map(on_current_facts, tools)))
        yield


app = FastAPI(lifespan=lifespan)


class Question(BaseModel):
    content: str


async def in_batches(pieces):
    """As Shoutan sends them: the first at once, and the rest 100 ms apart."""
    batch, due = "", 0
    async for piece in pieces:
        batch += piece
        if (now := time.monotonic()) >= due:
            yield batch
            batch, due = "", now + 0.095  # Every fifth chunk, and not every sixth.
    if batch:
        yield batch


@app.post("/ask")
async def ask(question: Question, batched: bool = False):
    async def events():
        pieces = app.state.answer(question.content)
        async for text in in_batches(pieces) if batched else pieces:
            yield f"event: delta\ndata: {json.dumps({'text': text}, ensure_ascii=False)}\n\n"
        yield "event: done\ndata: {}\n\n"

    return StreamingResponse(events(), media_type="text/event-stream")
