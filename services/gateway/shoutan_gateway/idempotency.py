"""A question that is sent again with the same key is the same turn, and is paid for once."""

from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar
from uuid import UUID, uuid4, uuid5

from asyncpg import UniqueViolationError
from fastapi import Header

from shoutan_common.errors import Conflict

T = TypeVar("T")
ForTurn = Callable[[UUID], Awaitable[T]]

IdempotencyKey = Annotated[str | None, Header(alias="Idempotency-Key", max_length=200)]


async def ask_once(
    owner: UUID,
    key: str | None,
    question: str,
    *,
    stored_question: ForTurn[str | None],
    begin: ForTurn[T],
    rejoin: ForTurn[T],
) -> T:
    """The turn's id is made from its owner and key, so its primary key lets only one attempt store it."""
    if not key:
        return await begin(uuid4())
    turn_id = uuid5(owner, key)
    if (earlier := await stored_question(turn_id)) is None:
        try:
            return await begin(turn_id)
        except UniqueViolationError:  # Its retry overtook it.
            if (earlier := await stored_question(turn_id)) is None:
                raise
    if earlier != question:
        raise Conflict("这个 Idempotency-Key 已经用于另一个问题。")
    return await rejoin(turn_id)
