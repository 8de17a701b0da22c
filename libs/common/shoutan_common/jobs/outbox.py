"""Sending a message so that it exists exactly when the sender's writes do."""

import logging

from shoutan_common.bus import BUS_ERRORS, Bus
from shoutan_common.bus.subjects import ROUTES
from shoutan_common.db import Queries
from shoutan_common.jobs import rows
from shoutan_common.messages import Message

log = logging.getLogger(__name__)


async def send(db: Queries, bus: Bus, message: Message) -> None:
    """Store a job or event with the caller's other writes, and publish it once they are committed."""
    route = ROUTES[type(message)]

    async def publish() -> None:
        try:
            await bus.publish(message, confirm=not route.handler)  # A job's row stands for it.
        except BUS_ERRORS as error:
            log.warning(
                "not published; left to the sweeper", extra={"subject": route.subject, "cause": error}
            )

    if route.handler:
        await rows.add(db, route.subject, message)
    await db.after_commit(publish)
