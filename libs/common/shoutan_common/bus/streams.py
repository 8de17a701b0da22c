"""What JetStream keeps, and for how long."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from nats.js import JetStreamContext
from nats.js.api import RetentionPolicy, StorageType, StreamConfig
from nats.js.errors import APIError, NotFoundError

from shoutan_common.settings import Settings

MINUTE = 60
DAY = 24 * 60 * MINUTE
MEGABYTE = 1024 * 1024

UPLOADS = "uploads"
ANSWERS = "answers"
STREAMS = (
    StreamConfig(name="jobs", subjects=["jobs.>"], retention=RetentionPolicy.WORK_QUEUE, max_age=7 * DAY),
    StreamConfig(name="events", subjects=["events.>"], max_age=7 * DAY, max_bytes=512 * MEGABYTE),
    StreamConfig(
        name=ANSWERS,
        subjects=["answers.>"],
        storage=StorageType.MEMORY,
        max_age=15 * MINUTE,
        max_bytes=128 * MEGABYTE,
    ),
)

ELECTION_SECONDS = 30
# JetStream's codes for "no leader yet", and for a stream that another replica has just made.
_PASSING = (10008, 10058)


async def once_elected(request: Callable[[], Awaitable[object]]) -> None:
    """Repeat a request that a cluster refuses or ignores while it chooses a leader."""
    deadline = time.monotonic() + ELECTION_SECONDS
    while True:
        try:
            await request()
            return
        except (TimeoutError, APIError) as error:
            lasting = isinstance(error, APIError) and error.err_code not in _PASSING
            if lasting or time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.25)


async def declare_streams(jetstream: JetStreamContext, settings: Settings) -> None:
    await once_elected(lambda: _declare(jetstream, settings))


async def _declare(jetstream: JetStreamContext, settings: Settings) -> None:
    replicas, upload_age = settings.nats_replicas, settings.upload_days * DAY
    for stream in STREAMS:
        config = stream.evolve(num_replicas=replicas)
        try:
            await jetstream.update_stream(config)
        except NotFoundError:
            await jetstream.add_stream(config)
    try:
        uploads = (await jetstream.stream_info(f"OBJ_{UPLOADS}")).config
    except NotFoundError:
        await jetstream.create_object_store(UPLOADS, replicas=replicas, ttl=upload_age)
    else:
        await jetstream.update_stream(uploads.evolve(num_replicas=replicas, max_age=upload_age))
