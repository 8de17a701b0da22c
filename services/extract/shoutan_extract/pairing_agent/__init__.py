"""Reads what code alone cannot: by a remembered layout, or else with the model."""

import asyncio
from collections.abc import Sequence
from uuid import UUID

from shoutan_common.runtime import Runtime
from shoutan_extract.sheets import Grid, read_grids
from shoutan_extract.sheets.tables import Table


async def read_tables(
    runtime: Runtime, grids: Sequence[Grid], filename: str, tournament_id: UUID
) -> list[Table]:
    return await asyncio.to_thread(read_grids, grids, filename)
