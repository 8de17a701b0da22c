"""`shoutan import`: files go straight to NATS, and each outcome comes back as an event."""

import asyncio
from pathlib import Path
from uuid import UUID

from shoutan.api import choose_tournament, open_api
from shoutan.files import read_upload
from shoutan.launcher.home import running_settings
from shoutan_common.bus import open_bus
from shoutan_common.errors import SetupError
from shoutan_common.messages.imports import ImportEnded, ImportFile

PATIENCE_SECONDS = 120


def run_import(
    files: list[Path],
    tournament: str,
    *,
    create: bool,
    publish: bool,
    group: str | None,
    round_number: int | None,
) -> bool:
    settings = running_settings()
    contents = [read_upload(path) for path in files]
    with open_api(settings) as api:
        api.log_in_as_admin(settings)
        known = api.get("/api/admin/tournaments")
        if create and not any(tournament in (each["id"], each["name"]) for each in known):
            tournament_id = api.post("/api/admin/tournaments", json={"name": tournament})["id"]
        else:
            tournament_id = choose_tournament(known, tournament)

        jobs = [
            ImportFile(tournament_id=tournament_id, filename=path.name, group=group, round=round_number)
            for path in files
        ]
        imported = asyncio.run(_send_and_wait(settings.server_url("nats"), jobs, contents))
        if publish and imported:
            api.post(f"/api/admin/tournaments/{tournament_id}/publish")
    return imported


async def _send_and_wait(nats_url: str, jobs: list[ImportFile], contents: list[bytes]) -> bool:
    waiting: dict[UUID, str] = {job.id: job.filename for job in jobs}
    outcomes: asyncio.Queue[ImportEnded] = asyncio.Queue()
    imported = True
    async with open_bus(nats_url) as bus:
        await bus.watch(ImportEnded, outcomes.put)
        for job, content in zip(jobs, contents, strict=True):
            await bus.store_upload(job.id, content)
            await bus.publish(job)
        while waiting:
            try:
                ended = await asyncio.wait_for(outcomes.get(), PATIENCE_SECONDS)
            except TimeoutError:
                raise SetupError("The files are queued, but the extract service has not answered.") from None
            if filename := waiting.pop(ended.import_id, None):
                print(f"{filename}：{ended.error or '已导入' + ended.summary}", *ended.warnings, sep="\n  ")
                imported &= ended.status == "done"
    return imported
