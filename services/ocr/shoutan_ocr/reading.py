"""A picture, from start to finish."""

import asyncio
import ctypes
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from uuid import UUID

from shoutan_common import imports
from shoutan_common.db import Transaction
from shoutan_common.errors import InvalidInput
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import PHOTO
from shoutan_common.llm.errors import ModelError
from shoutan_common.messages.billing import Account
from shoutan_common.messages.ocr import Reading, ReadPicture, RecognisedText, RecogniseText
from shoutan_common.pictures import may_hold_location, without_metadata
from shoutan_common.runtime import Runtime
from shoutan_ocr import NoTableSeen, vision

log = logging.getLogger(__name__)

T = TypeVar("T")

# One picture at a time bounds the memory. The engine's threads inherit the priority, and yield to chat.
_background = ThreadPoolExecutor(1, "ocr", initializer=lambda: os.nice(10))


async def read_picture(runtime: Runtime, job: Job[ReadPicture]) -> None:
    request = job.message
    upload = await imports.get(runtime.db, request.import_id)
    content = await _fetch(runtime, upload.id)
    reading = await _read(runtime, request, content, Account(tournament_id=upload.tournament_id))
    await runtime.bus.store_upload(request.id, reading.model_dump_json().encode())
    async with job.finish() as tx:
        await imports.resume(runtime, tx, upload.id, grids_id=request.id)


async def fail_picture(runtime: Runtime, tx: Transaction, request: ReadPicture, reason: str) -> None:
    await imports.fail(runtime, tx, request.import_id, reason)


async def recognise_text(runtime: Runtime, call: RecogniseText) -> RecognisedText:
    content = await _fetch(runtime, call.upload_id)
    return RecognisedText(text=await _in_background(_local_text, content))


async def _fetch(runtime: Runtime, upload_id: UUID) -> bytes:
    """The gateway strips a picture's location, but a client that stores one over NATS may not have."""
    content = await runtime.bus.read_upload(upload_id)
    if may_hold_location(content):
        content = await _in_background(without_metadata, content)
        await runtime.bus.store_upload(upload_id, content)
    return content


async def _read(runtime: Runtime, request: ReadPicture, content: bytes, account: Account) -> Reading:
    local = await _in_background(_local_table, content)
    wanted = request.engine == "vision" or (
        request.engine == "auto" and (not local or vision.is_unsure(local))
    )
    run = runtime.models.start(PHOTO, account) if wanted else None
    if request.engine == "vision" and run is None:
        raise InvalidInput("没有配置视觉模型，请改用本地识别。")

    reading = local
    if run:
        try:
            transcript = await run.converse(await _in_background(vision.build_prompt, content))
            reading = await asyncio.to_thread(vision.read_transcript, transcript, local) or local
        except ModelError as error:
            if request.engine == "vision" or local is None:
                raise
            log.warning("keeping the local reading", extra={"cause": error.outcome})
    if reading is None:
        raise NoTableSeen
    return reading


async def _in_background(work: Callable[[bytes], T], content: bytes) -> T:
    try:
        return await asyncio.get_running_loop().run_in_executor(_background, work, content)
    finally:
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            _background.submit(trim, 0)  # glibc would keep the hundreds of MB that a picture took.


# The engine is imported by the first picture, so that an idle worker is small.
def _local_table(content: bytes) -> Reading | None:
    from shoutan_ocr.local import read_table

    try:
        return read_table(content)
    except NoTableSeen:
        return None


def _local_text(content: bytes) -> str:
    from shoutan_ocr.local import read_text

    return read_text(content)
