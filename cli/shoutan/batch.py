"""`shoutan import`: files go straight to NATS, and each outcome comes back as an event."""

import asyncio
import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from shoutan.api import find_tournament, open_api
from shoutan.files import files_in, read_upload
from shoutan.launcher.home import running_settings
from shoutan_common.bus import Bus, open_bus
from shoutan_common.errors import InvalidInput, NotFound, SetupError, ShoutanError
from shoutan_common.messages.imports import ImportEnded, ImportFile, ImportOptions
from shoutan_common.pictures import without_metadata

PATIENCE_SECONDS = 600  # An unknown layout waits for the model.


def run_import(
    paths: list[Path], tournament: str, options: Mapping[str, object], *, create: bool, publish: bool
) -> bool:
    files = files_in(paths)
    try:
        checked = ImportOptions.model_validate(options).model_dump()
    except ValidationError:
        raise InvalidInput("组别最多 50 个字。") from None
    settings = running_settings()
    with open_api(settings) as api:
        api.log_in_as_admin(settings)
        try:
            tournament_id = find_tournament(api, "/api/admin/tournaments", tournament)
        except NotFound:
            if not create:
                raise
            tournament_id = api.post("/api/admin/tournaments", json={"name": tournament})["id"]

        jobs = [
            (path, ImportFile(tournament_id=tournament_id, filename=_name(path), **checked)) for path in files
        ]
        imported = asyncio.run(import_files(settings.server_url("nats"), jobs))
        if publish and imported:
            api.post(f"/api/admin/tournaments/{tournament_id}/publish")
        elif publish:
            print("有文件没有生效，所以这次没有发布赛事。")
    return imported


async def import_files(nats_url: str, jobs: list[tuple[Path, ImportFile]]) -> bool:
    """One at a time, since a later sheet may correct an earlier one. A file that fails stops no other."""
    console, counts = Console(), Counter[str]()
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False))
    outcomes: asyncio.Queue[ImportEnded] = asyncio.Queue()
    async with open_bus(nats_url) as bus:
        await bus.watch(ImportEnded, outcomes.put)
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            task = progress.add_task("", total=len(jobs))
            for path, job in jobs:
                progress.update(task, description=job.filename)
                ended = await _import(bus, path, job, outcomes)
                print(f"{job.filename}：{_outcome(ended)}", *ended.warnings, sep="\n  ", flush=True)
                counts[ended.status] += 1
                progress.advance(task)
    if len(jobs) > 1:
        print(f"已导入{counts['done']}个，待确认{counts['needs_review']}个，失败{counts['failed']}个。")
    return counts["done"] == len(jobs)


async def _import(bus: Bus, path: Path, job: ImportFile, outcomes: asyncio.Queue[ImportEnded]) -> ImportEnded:
    try:
        content = without_metadata(read_upload(path))
    except ShoutanError as error:
        return ImportEnded(import_id=job.id, status="failed", error=str(error))
    await bus.store_upload(job.id, content)
    await bus.publish(job)
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (ended := await outcomes.get()).import_id != job.id:
                pass
    except TimeoutError:
        raise SetupError(f"{job.filename} is queued, but the extract service has not answered.") from None
    return ended


def _outcome(ended: ImportEnded) -> str:
    if ended.status == "needs_review":
        return f"待确认，还没有生效（{ended.summary}；导入编号 {ended.import_id}）"
    return ended.error or (ended.summary if ended.summary.startswith("已") else f"已导入{ended.summary}")


def _name(path: Path) -> str:
    """A name that is not UTF-8, as from a Windows zip, cannot go in a message as it is."""
    return os.fsencode(path.name).decode(errors="replace")
