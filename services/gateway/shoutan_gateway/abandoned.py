"""A turn that no worker is left to end is ended by the gateway, so that its asker does not wait for ever."""

from collections.abc import Awaitable, Callable
from typing import TypeVar
from uuid import UUID

from sqlalchemy import text

from shoutan_common.bus.subjects import ROUTES
from shoutan_common.db import Transaction
from shoutan_common.messages import Message
from shoutan_common.runtime import Runtime

M = TypeVar("M", bound=Message)

ABANDONED_SECONDS = 25  # Without a worker. One that restarts takes the turn up well before this.
NO_RESPONSE = "暂时没有响应，请稍后再问。"

# The job ends with its turn, so a worker that was only slow can neither commit nor charge.
_GIVE_UP = text("""
    UPDATE jobs SET status = 'failed', error = 'no worker was left', ended_at = now()
    WHERE id = :id AND subject = :subject AND ended_at IS NULL
      AND due_at < now() - make_interval(secs => :seconds)
    RETURNING payload
""")


async def end_if_abandoned(
    runtime: Runtime,
    job: type[M],
    turn_id: UUID,
    fail: Callable[[Runtime, Transaction, M, str], Awaitable[None]],
) -> None:
    wanted = {"id": turn_id, "subject": ROUTES[job].subject, "seconds": ABANDONED_SECONDS}
    async with runtime.db.transaction() as tx:
        if payload := await tx.value(_GIVE_UP, wanted):
            await fail(runtime, tx, job.model_validate(payload), NO_RESPONSE)
