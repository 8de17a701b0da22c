import asyncio
from uuid import uuid4

import pytest
from sqlalchemy import text

from shoutan_common.errors import InvalidInput, Unavailable
from shoutan_common.jobs import Worker, rows
from shoutan_common.logs import trace_id
from shoutan_common.messages.chat import AnswerTurn, CompressHistory
from shoutan_common.service import Service
from shoutan_common.tables.accounts import User
from shoutan_common.tables.jobs import JobRow
from shoutan_testing.client import eventually
from shoutan_testing.system import running

SUBJECT = "jobs.chat"


@pytest.fixture
def start(settings):
    def start(handle, **options):
        worker = Worker(AnswerTurn, handle, **{"backoff": 0.05, "lease": 0.9} | options)
        return running(Service(uuid4().hex, [worker]), settings)

    return start


async def send(runtime):
    message = AnswerTurn(id=uuid4())
    await runtime.send(runtime.db, message)
    return message


async def ended(runtime, message):
    return await eventually(
        lambda: runtime.db.find(JobRow, JobRow.id == message.id, JobRow.ended_at.is_not(None))
    )


async def drained(runtime, but_for=0):
    async def empty():
        return (await runtime.bus.jetstream.stream_info("jobs")).state.messages == but_for

    await eventually(empty)


async def test_jobs_that_outlast_their_lease_run_once_on_saturated_replicas(runtime, start):
    ran, active, most = [], 0, 0

    async def slow(_, job):
        nonlocal active, most
        ran.append(job.message.id)
        active += 1
        most = max(most, active)
        await asyncio.sleep(2)
        active -= 1

    async with start(slow, concurrency=2, lease=1.5), start(slow, concurrency=2, lease=1.5):
        messages = [await send(runtime) for _ in range(6)]
        assert [(await ended(runtime, message)).attempts for message in messages] == [1] * 6
    assert sorted(ran) == sorted(message.id for message in messages)
    assert most == 4


async def test_a_message_delivered_many_times_is_handled_once(runtime, start):
    ran = []

    async def handle(_, job):
        ran.append(job.message.id)
        await asyncio.sleep(0.1)

    async with start(handle):
        message = await send(runtime)
        await asyncio.gather(*(runtime.bus.publish(message) for _ in range(5)))
        await ended(runtime, message)
        await runtime.bus.publish(message)
        await drained(runtime)
    assert ran == [message.id]


async def test_retries_back_off_and_end_in_a_failure_that_says_why(runtime, start):
    times, reasons = [], []

    async def handle(*_):
        times.append(asyncio.get_running_loop().time())
        raise RuntimeError("disk on fire")

    async def on_failure(_, tx, message, reason):
        reasons.append(reason)

    async with start(handle, on_failure=on_failure, attempts=3, backoff=0.2):
        row = await ended(runtime, await send(runtime))
        await drained(runtime)
    assert (row.status, row.attempts, row.error) == ("failed", 3, "RuntimeError: disk on fire")
    assert times[1] - times[0] >= 0.2
    assert times[2] - times[1] >= 0.4
    assert reasons == ["系统内部出错，请稍后再试。"]


@pytest.mark.parametrize(
    ("error", "outcome"), [(InvalidInput("坏"), ("refused", 1)), (Unavailable("忙"), ("done", 2))]
)
async def test_only_passing_errors_are_retried(runtime, start, error, outcome):
    async def handle(_, job):
        if job.claim.attempt == 1:
            raise error

    async with start(handle):
        row = await ended(runtime, await send(runtime))
    assert (row.status, row.attempts) == outcome


async def test_a_job_is_sent_only_if_its_transaction_commits(runtime):
    async def change_of_mind():
        async with runtime.db.transaction() as tx:
            await runtime.send(tx, AnswerTurn())
            raise LookupError

    with pytest.raises(LookupError):
        await change_of_mind()
    assert await runtime.db.find_all(JobRow) == []
    assert (await runtime.bus.jetstream.stream_info("jobs")).state.messages == 0


async def test_a_job_that_nats_lost_is_swept_up_with_its_trace_id(runtime, start):
    seen = []

    async def handle(*_):
        seen.append(trace_id.get())

    trace_id.set("from-the-request")
    message = await send(runtime)
    trace_id.set("")
    await runtime.bus.jetstream.purge_stream("jobs")
    async with start(handle):
        await ended(runtime, message)
    assert seen == ["from-the-request"]


@pytest.mark.parametrize(("attempts", "status"), [(2, "done"), (1, "failed")])
async def test_a_dead_workers_job_is_taken_over_within_its_attempts(runtime, start, attempts, status):
    message = await send(runtime)
    await rows.claim(runtime.db, SUBJECT, message, lease=0.3)
    async with start(lambda *_: asyncio.sleep(0), attempts=attempts):
        assert (await ended(runtime, message)).status == status


async def test_a_worker_that_lost_its_lease_writes_nothing(runtime, start):
    async def handle(_, job):
        if job.claim.attempt == 1:
            await runtime.db.execute(text("UPDATE jobs SET attempts = 2, due_at = now()"))
        async with job.finish() as tx:
            await tx.add(User())

    async with start(handle):
        assert (await ended(runtime, await send(runtime))).attempts == 3
    assert len(await runtime.db.find_all(User)) == 1


@pytest.mark.parametrize(("seconds", "status"), [(0.3, "done"), (60, "queued")])
async def test_shutdown_finishes_short_jobs_and_hands_back_long_ones(runtime, start, seconds, status):
    began = asyncio.Event()

    async def handle(*_):
        began.set()
        await asyncio.sleep(seconds)

    async with start(handle, grace=1.5):
        message = await send(runtime)
        await began.wait()
    assert (await runtime.db.find(JobRow)).status == status
    async with start(lambda *_: asyncio.sleep(0)):
        assert (await ended(runtime, message)).status == "done"


async def test_an_outside_client_needs_no_row_and_its_rubbish_blocks_nothing(runtime, start):
    message = AnswerTurn()
    await runtime.bus.nats.publish(SUBJECT, b"not json")
    await runtime.bus.nats.publish(SUBJECT, message.model_dump_json().encode())
    async with start(lambda *_: asyncio.sleep(0), concurrency=1):
        assert (await ended(runtime, message)).status == "done"
        await drained(runtime)


async def test_changed_limits_reach_an_existing_consumer(runtime, start):
    for lease in (1, 7):
        async with start(None, lease=lease):
            assert (await runtime.bus.jetstream.consumer_info("jobs", "jobs_chat")).config.ack_wait == lease


@pytest.mark.parametrize("fails", [False, True])
async def test_a_message_left_for_the_ending_is_sent_once_however_the_job_ends(runtime, start, fails):
    async def handle(_, job):
        await job.send_with_ending(CompressHistory(conversation_id=uuid4()))
        async with job.finish():
            if fails:
                raise InvalidInput("不行")

    async with start(handle):
        await ended(runtime, await send(runtime))
        await drained(runtime, but_for=1)
    assert len(await runtime.db.find_all(JobRow, JobRow.subject == "jobs.compress")) == 1


async def test_one_bad_message_does_not_hold_up_its_batch(runtime, settings):
    messages, sizes = [await send(runtime) for _ in range(20)], []

    async def handle_many(_, batch):
        sizes.append(len(batch))
        if messages[7] in batch:
            raise InvalidInput("不行")

    async with running(Service("batcher", [Worker.in_batches(AnswerTurn, handle_many, 3)]), settings):
        statuses = [(await ended(runtime, message)).status for message in messages]
        assert statuses == ["done"] * 7 + ["refused"] + ["done"] * 12
        assert sizes[0] == 20

        later = [await send(runtime) for _ in range(20)]
        assert {(await ended(runtime, message)).status for message in later} == {"done"}
        assert len(sizes) < 1 + 20 + 10
        await drained(runtime)
