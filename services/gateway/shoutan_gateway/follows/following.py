"""Whom a user follows, and how many messages they have accepted."""

from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy import text
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, func, select

from shoutan_common.db import Database
from shoutan_common.errors import Conflict, NotFound
from shoutan_common.messages import Text
from shoutan_common.runtime import Runtime
from shoutan_common.tables.accounts import User
from shoutan_common.tables.follows import Follow, MessageGrant
from shoutan_common.wechat.template import template_of
from shoutan_tournament.marks import pairing_mark
from shoutan_tournament.queries import load_tournament

MAX_FOLLOWS = 200  # In one group; a coach follows a whole class.
MAX_GRANTS = 10_000

_FOLLOWED = text("""
    SELECT follows.id, groups.tournament_id, groups.name AS "group", follows.number, players.name
    FROM follows JOIN groups ON groups.id = follows.group_id
    JOIN tournaments ON tournaments.id = groups.tournament_id AND tournaments.published
    JOIN players ON (players.group_id, players.number) = (follows.group_id, follows.number)
    WHERE follows.user_id = :user_id ORDER BY follows.created_at DESC
""")
_COUNT_GRANT = text(f"""
    INSERT INTO message_grants SELECT id, 1 FROM users WHERE id = :user_id AND openid IS NOT NULL
    ON CONFLICT (user_id) DO UPDATE SET remaining = least(message_grants.remaining + 1, {MAX_GRANTS})
""")


class NewFollow(BaseModel):
    tournament_id: UUID
    group: Text | None = Field(default=None, max_length=100)
    number: Text = Field(max_length=100)
    accepted: bool = Field(default=False, description="Whether `wx.requestSubscribeMessage` said `accept`.")


class Followed(BaseModel):
    id: UUID
    tournament_id: UUID
    group: str
    number: str
    name: str


class Following(BaseModel):
    template_id: str | None = Field(description="What to subscribe to. Null if no message could be sent.")
    grants: int = Field(description="Messages that the user has accepted and not yet had.")
    follows: list[Followed]


async def follow(db: Database, user_id: UUID, new: NewFollow) -> None:
    group = (await load_tournament(db, new.tournament_id)).group(new.group)
    player = group.player(new.number)
    row = Follow(user_id=user_id, group_id=group.id, number=player.number, known=pairing_mark(player))
    async with db.transaction() as tx:
        await tx.execute(insert(Follow).on_conflict_do_nothing(), row.model_dump())
        in_group = select(func.count()).where(Follow.user_id == user_id, Follow.group_id == group.id)
        if await tx.value(in_group) > MAX_FOLLOWS:
            raise Conflict(f"一个组别最多关注 {MAX_FOLLOWS} 位棋手。")
        if new.accepted:
            await tx.execute(_COUNT_GRANT, {"user_id": user_id})


async def unfollow(db: Database, user_id: UUID, follow_id: UUID) -> None:
    own = delete(Follow).where(col(Follow.id) == follow_id, col(Follow.user_id) == user_id)
    if not await db.execute(own):
        raise NotFound("没有关注这位棋手。")


async def list_follows(runtime: Runtime, user_id: UUID) -> Following:
    db, template = runtime.db, template_of(runtime)
    user = await db.row(
        select(User.openid, MessageGrant.remaining).outerjoin(MessageGrant).where(User.id == user_id)
    )
    return Following(
        template_id=template.wechat_template_id if template and user and user.openid else None,
        grants=(user and user.remaining) or 0,
        follows=[Followed(**row._mapping) for row in await db.rows(_FOLLOWED, {"user_id": user_id})],
    )
