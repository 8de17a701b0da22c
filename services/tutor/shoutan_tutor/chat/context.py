"""What a turn knows besides its question: the learner, the lessons and the talk so far."""

from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

import orjson
from redis import RedisError
from sqlalchemy import text

from shoutan_common.errors import NotFound
from shoutan_common.llm.request import ChatMessage
from shoutan_common.messages.billing import Account
from shoutan_common.messages.study import Reference
from shoutan_common.runtime import Runtime
from shoutan_tutor.chat.prompt import WINDOW_MESSAGES
from shoutan_tutor.practice.progress import Standing, load_standings
from shoutan_tutor.search import find_passages, passages_wanted

WINDOW_SECONDS = 30 * 60

_TURN = text("""
    SELECT t.id, session_id, user_id, course_id, question, photo
    FROM tutor_turns t JOIN tutor_sessions s ON s.id = session_id WHERE t.id = :id
""")
_COURSES = text("SELECT id FROM courses WHERE id = :course_id OR name = ANY(:subjects)")


@dataclass(frozen=True)
class Turn:
    id: UUID
    session_id: UUID
    user_id: UUID
    course_id: UUID | None
    question: str
    photo: bytes | None

    @property
    def account(self) -> Account:
        return Account(user_id=self.user_id, turn_id=self.id)

    @property
    def window_key(self) -> str:
        return f"tutor:window:{self.session_id}"


async def load_turn(runtime: Runtime, turn_id: UUID) -> Turn:
    if row := await runtime.db.row(_TURN, {"id": turn_id}):
        return Turn(**row._mapping)
    raise NotFound("这个对话已经不存在了。")


async def passages_for(runtime: Runtime, turn: Turn, question: str) -> list[Reference]:
    return await find_passages(runtime, turn.course_id, question, passages_wanted(question), turn.account)


async def profile_for(runtime: Runtime, turn: Turn, passages: list[Reference]) -> list[Standing]:
    """In the course that was named, or else those that the passages come from."""
    about = {"course_id": turn.course_id, "subjects": [passage.subject for passage in passages]}
    courses = await runtime.db.rows(_COURSES, about)
    return [each for course in courses for each in await load_standings(runtime.db, turn.user_id, course.id)]


async def recall(runtime: Runtime, turn: Turn) -> list[ChatMessage]:
    with suppress(RedisError):  # An answer without the talk so far is better than none.
        return [orjson.loads(each) for each in await runtime.redis.lrange(turn.window_key, 0, -1)]
    return []


async def remember(runtime: Runtime, turn: Turn, answer: str) -> None:
    said = [{"role": "user", "content": turn.question}, {"role": "assistant", "content": answer}]
    with suppress(RedisError):
        async with runtime.redis.pipeline() as pipe:
            pipe.rpush(turn.window_key, *map(orjson.dumps, said))
            pipe.ltrim(turn.window_key, -WINDOW_MESSAGES, -1)
            pipe.expire(turn.window_key, WINDOW_SECONDS)
            await pipe.execute()
