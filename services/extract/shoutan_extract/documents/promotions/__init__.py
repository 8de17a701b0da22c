"""An import of a promotion list, from start to finish."""

import asyncio
from contextlib import suppress

from shoutan_common import imports
from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import PROMOTIONS
from shoutan_common.messages.imports import ImportEnded, ImportFile, Review
from shoutan_common.runtime import Runtime
from shoutan_extract.documents.agent import try_model
from shoutan_extract.documents.promotions.announcement import Announcement, checked, read_prose
from shoutan_extract.documents.promotions.entries import Listing, miscounts
from shoutan_extract.documents.promotions.store import store_promotions
from shoutan_extract.documents.promotions.table import read_table
from shoutan_extract.documents.sources import read_uploads
from shoutan_extract.sheets import load_grids

MAX_ENTRIES = 3_000


async def import_promotions(runtime: Runtime, job: Job[ImportFile], content: bytes) -> None:
    upload = job.message
    source = await read_uploads(runtime.bus, {upload.import_id: upload.filename})
    listing = await asyncio.to_thread(read_as_table, source.text, content, upload.filename)
    listing = listing or await _read_announcement(runtime, job, source.text)
    names = [entry.name for entry in listing.entries]
    if len(names) > MAX_ENTRIES:
        raise TooLarge(f"名单超过 {MAX_ENTRIES} 人，请分组上传。")

    ended = ImportEnded(
        import_id=upload.import_id, status="done", warnings=source.warnings + listing.warnings
    )
    async with job.finish() as tx:
        if listing.doubts and not upload.accepted:
            ended.status, ended.review = "needs_review", Review(differences=listing.doubts)
            ended.summary = f"读到 {len(names)} 人：{'、'.join(names)}"
            ended.warnings += listing.doubts
        else:
            ended.summary = f"已保存升段升级名单，共 {len(names)} 人。"
            ended.warnings += listing.doubts + await store_promotions(tx, upload, listing.entries)
        await imports.end(runtime, tx, ended, kind="promotions")


def read_as_table(text: str, content: bytes, filename: str) -> Listing | None:
    """As a spreadsheet if it is one, or else by the tabs that Word tables and pictures leave."""
    layouts = [[line.split("\t") for line in text.split("\n")]]
    with suppress(InvalidInput):
        layouts.insert(0, [row for grid in load_grids(content, filename) for row in [*grid.rows, [""]]])
    for rows in layouts:
        if listing := read_table(rows):
            listing.doubts += miscounts([" ".join(row) for row in rows], listing.entries)
            return listing
    return None


async def _read_announcement(runtime: Runtime, job: Job[ImportFile], text: str) -> Listing:
    submitted, why_not = await try_model(
        runtime, job, PROMOTIONS, Announcement, text, job.message.tournament_id
    )
    if submitted:
        listing = await asyncio.to_thread(checked, submitted, text)
    else:
        listing = await asyncio.to_thread(read_prose, text)
        listing.warnings.append(f"{why_not}名单是程序按标题和姓名的排列读出的，请核对。")
    if not listing.entries:
        cause = "".join(listing.warnings[:3]) if submitted else why_not
        raise InvalidInput(
            f"没有读到升段升级的棋手。{cause}可以改传表格，列名用：姓名、原段位、晋升段位、备注。"
        )
    listing.doubts += miscounts(text.split("\n"), listing.entries)
    return listing
