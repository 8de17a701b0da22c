"""Reads what code alone cannot: by a remembered layout, or else with the model."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from shoutan_common.llm.agents import PAIRINGS
from shoutan_common.llm.errors import ModelError
from shoutan_common.llm.run import Run
from shoutan_common.messages.billing import Account
from shoutan_common.runtime import Runtime
from shoutan_extract.pairing_agent import memory
from shoutan_extract.pairing_agent.columns import ask_for_columns, read_columns
from shoutan_extract.pairing_agent.source import Source
from shoutan_extract.pairing_agent.transcribe import CALLS_PER_PAGE, transcribe
from shoutan_extract.sheets import Grid, gather, read_each
from shoutan_extract.sheets.tables import Table
from shoutan_extract.sheets.values import Unclear

MAX_SHEETS_ASKED = 20


async def read_tables(
    runtime: Runtime, grids: Sequence[Grid], filename: str, tournament_id: UUID
) -> list[Table]:
    """Raises NoTable, or a ModelError if the model was needed for the whole file and failed."""
    readings = await asyncio.to_thread(read_each, grids, filename)
    unread = [reading for reading in readings if not reading.tables and not reading.grid.hidden]
    for reading in unread[:MAX_SHEETS_ASKED]:
        source = await asyncio.to_thread(Source.of, reading.grid, filename)
        if not source.may_hold_games:
            continue
        try:
            reading.tables = await _read_unknown(runtime, source, tournament_id)
        except Unclear as cause:
            reading.reason += f"，{cause}"
        except ModelError as error:
            if not any(each.tables for each in readings):
                raise
            reading.reason += f"，{str(error).rstrip('。')}"
    return gather(readings, filename)


async def _read_unknown(runtime: Runtime, source: Source, tournament_id: UUID) -> list[Table]:
    def start() -> Run:
        agent = replace(PAIRINGS, max_calls=CALLS_PER_PAGE)
        if run := runtime.models.start(agent, Account(tournament_id=tournament_id)):
            return run
        raise Unclear("也没有配置能辨认陌生格式的模型")

    if tables := await memory.recall(runtime.db, source, tournament_id):
        return tables
    layout = await ask_for_columns(start(), source)
    if layout.verdict == "not_pairings":
        raise Unclear("模型也认为它不是对阵表")
    if layout.verdict == "irregular":
        return [await transcribe(start, source, layout.colours_known)]
    await memory.remember(runtime.db, source, layout, tournament_id)
    return await asyncio.to_thread(read_columns, source, layout)
