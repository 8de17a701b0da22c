"""The life of a job's row. The attempt number fences off a worker that has lost its lease."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple
from uuid import UUID

from sqlalchemy import text

from shoutan_common.db import Queries
from shoutan_common.logs import trace_id
from shoutan_common.messages import Message

Ending = Literal["done", "refused", "failed"]


class Claim(NamedTuple):
    id: UUID
    subject: str
    attempt: int


class ClaimLost(Exception):
    """The lease ran out and another worker has the job."""


_INSERT = """
    INSERT INTO jobs (id, subject, payload, trace_id, status, attempts, created_at, due_at)
    VALUES (:id, :subject, CAST(CAST(:payload AS text) AS jsonb), :trace_id,
"""
_LATER = "now() + make_interval(secs => :seconds)"
_HELD = "id = :id AND subject = :subject AND attempts = :attempt AND status = 'running'"

_ADD = text(f"{_INSERT} 'queued', 0, now(), now()) ON CONFLICT DO NOTHING")
# An upsert, because a message from an outside client has no row yet.
_CLAIM = text(f"""
    {_INSERT} 'running', 1, now(), {_LATER})
    ON CONFLICT (id, subject) DO UPDATE
        SET status = 'running', attempts = jobs.attempts + 1, due_at = excluded.due_at
        WHERE jobs.ended_at IS NULL AND jobs.due_at <= now()
    RETURNING attempts
""")
_RENEW = text(f"""
    UPDATE jobs SET due_at = {_LATER}
    FROM unnest(CAST(:ids AS uuid[]), CAST(:subjects AS text[]), CAST(:attempts AS int[]))
         AS held(id, subject, n)
    WHERE (jobs.id, jobs.subject, attempts, status) = (held.id, held.subject, n, 'running')
""")
_RELEASE = text(f"UPDATE jobs SET status = 'queued', error = :error, due_at = {_LATER} WHERE {_HELD}")
_END = text(f"UPDATE jobs SET status = :status, error = :error, ended_at = now() WHERE {_HELD}")
_END_UNCLAIMED = text("""
    UPDATE jobs SET status = 'done', attempts = attempts + 1, ended_at = now()
    WHERE subject = :subject AND id = ANY(:ids) AND ended_at IS NULL
""")
_HAS_ENDED = text("SELECT ended_at IS NOT NULL FROM jobs WHERE id = :id AND subject = :subject")
_OVERDUE = text("""
    SELECT payload, trace_id FROM jobs
    WHERE subject = :subject AND ended_at IS NULL AND due_at < now() - make_interval(secs => :seconds)
    ORDER BY due_at LIMIT 500
""")
_QUEUED = text("""
    SELECT count(*) FROM jobs
    WHERE subject = :subject AND ended_at IS NULL AND status = 'queued' AND due_at <= now()
""")
# Done rows outlive the streams' messages, so a late redelivery still finds its row.
_PRUNE = text("""
    DELETE FROM jobs WHERE subject = :subject
    AND ended_at < now() - CASE status WHEN 'done' THEN interval '8 days' ELSE interval '90 days' END
""")
_REVIVE = text("""
    UPDATE jobs SET status = 'queued', attempts = 0, ended_at = NULL, due_at = now()
    WHERE id = :id AND subject = :subject AND status = 'failed' RETURNING payload
""")


def _columns(subject: str, message: Message) -> dict[str, Any]:
    payload = message.model_dump_json()
    return {"id": message.id, "subject": subject, "payload": payload, "trace_id": trace_id.get()}


async def add(db: Queries, subject: str, message: Message) -> None:
    await db.execute(_ADD, _columns(subject, message))


async def claim(db: Queries, subject: str, message: Message, lease: float) -> Claim | None:
    """None if the job has ended, is held by another worker, or is backing off."""
    attempt = await db.value(_CLAIM, _columns(subject, message) | {"seconds": lease})
    return Claim(message.id, subject, attempt) if attempt else None


async def renew(db: Queries, claims: Collection[Claim], lease: float) -> None:
    if claims:
        ids, subjects, attempts = zip(*claims, strict=True)
        await db.execute(_RENEW, {"ids": ids, "subjects": subjects, "attempts": attempts, "seconds": lease})


async def release(db: Queries, held: Claim, error: str, delay: float) -> None:
    await db.execute(_RELEASE, held._asdict() | {"error": error, "seconds": delay})


async def end(db: Queries, held: Claim, status: Ending, error: str | None = None) -> None:
    if not await db.execute(_END, held._asdict() | {"status": status, "error": error}):
        raise ClaimLost


async def end_unclaimed(db: Queries, subject: str, ids: Sequence[UUID]) -> None:
    await db.execute(_END_UNCLAIMED, {"subject": subject, "ids": ids})


async def has_ended(db: Queries, subject: str, job_id: UUID) -> bool:
    return bool(await db.value(_HAS_ENDED, {"id": job_id, "subject": subject}))


async def overdue(db: Queries, subject: str, seconds: float) -> Sequence[Any]:
    return await db.rows(_OVERDUE, {"subject": subject, "seconds": seconds})


async def count_queued(db: Queries, subject: str) -> int:
    """Those that wait only for a worker."""
    return int(await db.value(_QUEUED, {"subject": subject}))


async def prune(db: Queries, subject: str) -> None:
    await db.execute(_PRUNE, {"subject": subject})


async def revive(db: Queries, subject: str, job_id: UUID) -> dict[str, Any] | None:
    """Give a failed job a fresh set of attempts, and return its payload."""
    payload: dict[str, Any] | None = await db.value(_REVIVE, {"id": job_id, "subject": subject})
    return payload
