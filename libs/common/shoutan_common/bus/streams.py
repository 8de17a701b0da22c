"""What JetStream keeps, and for how long."""

from nats.js import JetStreamContext
from nats.js.api import RetentionPolicy, StorageType, StreamConfig
from nats.js.errors import BucketNotFoundError, NotFoundError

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


async def declare_streams(jetstream: JetStreamContext) -> None:
    for config in STREAMS:
        try:
            await jetstream.update_stream(config)
        except NotFoundError:
            await jetstream.add_stream(config)
    try:
        await jetstream.object_store(UPLOADS)
    except BucketNotFoundError:
        await jetstream.create_object_store(UPLOADS)
