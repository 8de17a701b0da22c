"""From a published round to the messages that it calls for."""

from datetime import timedelta
from functools import cache
from typing import Any

from sqlmodel import col, select

from shoutan_common.errors import NotFound
from shoutan_common.jobs import Job
from shoutan_common.messages.imports import RoundPublished
from shoutan_common.runtime import Runtime
from shoutan_common.tables import now
from shoutan_common.tables.accounts import User
from shoutan_common.tables.follows import Follow
from shoutan_common.wechat import wechat_of
from shoutan_common.wechat.client import Json
from shoutan_common.wechat.template import template_of
from shoutan_notify.delivery import Notice, deliver
from shoutan_notify.wording import facts_of, page_query
from shoutan_tournament.marks import pairing_mark
from shoutan_tournament.queries import load_tournament
from shoutan_tournament.views import GroupView, PlayerView, Round

STALE_AFTER = timedelta(hours=6)


async def announce_round(runtime: Runtime, job: Job[RoundPublished]) -> None:
    event, wechat, template = job.message, wechat_of(runtime), template_of(runtime)
    if not (wechat and template):
        return
    # Followers first, so that the round is never older than what they already know.
    follows = await runtime.db.rows(
        select(Follow, User.openid)
        .join(User)
        .where(Follow.group_id == event.group_id, col(User.openid).is_not(None))
        .order_by(col(Follow.created_at))
    )
    if not follows or not (group := await _public_group(runtime, event)):
        return
    current = group.latest_round
    if not (current and current.number == event.round and _is_ahead(current)):
        return

    @cache
    def message(player: PlayerView) -> Json:
        return template.message(facts_of(player, current), page_query(player))

    notices = [
        Notice(follow.id, follow.user_id, follow.openid, follow.known, pairing_mark(player), message(player))
        for follow in follows
        if (player := group.players.get(follow.number)) and _has_news(follow, player, current)
    ]
    await deliver(runtime.db, wechat, notices)


async def _public_group(runtime: Runtime, event: RoundPublished) -> GroupView | None:
    try:
        tournament = await load_tournament(runtime.db, event.tournament_id)
    except NotFound:
        return None
    return next((group for group in tournament.groups if group.id == event.group_id), None)


def _is_ahead(posted: Round) -> bool:
    """A round that arrives with all its results has been played."""
    return any(game.result == "unknown" for game in posted.games) and now() - posted.posted_at < STALE_AFTER


def _has_news(follow: Any, player: PlayerView, current: Round) -> bool:
    if player.latest and player.latest.round == current.number:
        return player.latest.outcome in ("unknown", "bye") and pairing_mark(player) != follow.known
    return bool(follow.known.startswith(f"{current.number}/"))  # A correction took the game away.
