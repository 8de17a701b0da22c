"""Sending. WeChat has no idempotency key, so each notice is claimed in the database before it goes."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from prometheus_client import Counter
from sqlalchemy import text

from shoutan_common.db import Database
from shoutan_common.errors import Unavailable
from shoutan_common.wechat import WeChat, WeChatError
from shoutan_common.wechat.client import Json

log = logging.getLogger(__name__)

NOTICES = Counter(
    "shoutan_notices", "Changes of a followed player's pairing, by what came of them", ["outcome"]
)

SEND = "/cgi-bin/message/subscribe/send"
LANES = 64
NOT_SUBSCRIBED = 43101
NEVER_DELIVERABLE = frozenset({40003, 45168, 47003})  # A bad openid, a sensitive word, a bad value.

# Without a grant the change is still marked as known: a later tap must not bring stale news.
_CLAIM = text("""
    WITH claimed AS (
        UPDATE follows SET known = :news WHERE id = :follow_id AND known = :known RETURNING user_id
    )
    UPDATE message_grants SET remaining = remaining - 1
    WHERE user_id = (SELECT user_id FROM claimed) AND remaining > 0
""")
_UNCLAIM = text("UPDATE follows SET known = :known WHERE id = :follow_id AND known = :news")
_RETURN_GRANT = text("UPDATE message_grants SET remaining = remaining + 1 WHERE user_id = :user_id")
_CLEAR_GRANTS = text("UPDATE message_grants SET remaining = 0 WHERE user_id = :user_id")


class Notice(NamedTuple):
    follow_id: UUID
    user_id: UUID
    openid: str
    known: str
    news: str
    message: Json


async def deliver(db: Database, wechat: WeChat, notices: Iterable[Notice]) -> None:
    """Many users at once, and one user's notices in turn. Raises if any is left for another attempt."""
    by_user = defaultdict(list)
    for notice in notices:
        by_user[notice.user_id].append(notice)
    waiting = iter(by_user.values())
    failures: list[WeChatError] = []

    async def lane() -> None:
        for own in waiting:
            try:
                for notice in own:
                    NOTICES.labels(await _send(db, wechat, notice)).inc()
            except WeChatError as error:
                failures.append(error)
                return  # So an outage costs one call a lane, not one a follower.

    async with asyncio.TaskGroup() as lanes:
        for _ in range(min(LANES, len(by_user))):
            lanes.create_task(lane())
    if failures:
        raise Unavailable(f"微信没有接收订阅消息（错误码 {failures[0].code}）。")


async def _send(db: Database, wechat: WeChat, notice: Notice) -> str:
    columns = notice._asdict()
    if not await db.execute(_CLAIM, columns):
        return "no_grant"
    try:
        await wechat.call(SEND, notice.message | {"touser": notice.openid})
    except WeChatError as error:
        if error.code == NOT_SUBSCRIBED:
            await db.execute(_CLEAR_GRANTS, columns)
            return "no_grant"
        await db.execute(_RETURN_GRANT, columns)
        if error.code in NEVER_DELIVERABLE:
            log.warning("message refused", extra={"follow": str(notice.follow_id), "cause": str(error)})
            return "refused"
        await db.execute(_UNCLAIM, columns)
        raise
    return "sent"
