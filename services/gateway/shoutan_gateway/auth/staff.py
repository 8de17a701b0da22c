"""The admin and the referees, known by a token or by a console session."""

import hmac
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from sqlmodel import col, delete

from shoutan_common.errors import Forbidden
from shoutan_common.runtime import Runtime
from shoutan_common.tables import now
from shoutan_common.tables.accounts import ConsoleSession, Referee
from shoutan_gateway.auth.tokens import digest, new_token

SESSION_LIFETIME = timedelta(days=3)  # A weekend's event.


@dataclass(frozen=True)
class Staff:
    name: str
    referee_id: UUID | None = None
    tournament_id: UUID | None = None  # The one that a referee may work on.

    @property
    def is_admin(self) -> bool:
        return self.referee_id is None

    def require(self, tournament_id: UUID) -> None:
        if not self.is_admin and tournament_id != self.tournament_id:
            raise Forbidden("裁判只能管理受邀的那一个赛事。")


ADMIN = Staff("管理员")


async def staff_with_token(runtime: Runtime, token: str) -> Staff | None:
    admin_token = _admin_token(runtime)
    if admin_token and hmac.compare_digest(digest(token), digest(admin_token)):
        return ADMIN
    return await _referee(runtime, Referee.token_hash == digest(token))


async def staff_with_session(runtime: Runtime, session: str) -> Staff | None:
    found = await runtime.db.find(
        ConsoleSession,
        ConsoleSession.token_hash == _session_hash(runtime, session),
        ConsoleSession.expires_at > now(),
    )
    if found is None:
        return None
    return await _referee(runtime, Referee.id == found.referee_id) if found.referee_id else ADMIN


async def open_session(runtime: Runtime, staff: Staff) -> str:
    session = new_token()
    await runtime.db.execute(delete(ConsoleSession).where(col(ConsoleSession.expires_at) < now()))
    await runtime.db.add(
        ConsoleSession(
            token_hash=_session_hash(runtime, session),
            referee_id=staff.referee_id,
            expires_at=now() + SESSION_LIFETIME,
        )
    )
    return session


async def close_session(runtime: Runtime, session: str) -> None:
    this_one = col(ConsoleSession.token_hash) == _session_hash(runtime, session)
    await runtime.db.execute(delete(ConsoleSession).where(this_one))


async def _referee(runtime: Runtime, which: bool) -> Staff | None:
    referee = await runtime.db.find(Referee, which, Referee.expires_at > now())
    return Staff(referee.name, referee.id, referee.tournament_id) if referee else None


def _session_hash(runtime: Runtime, session: str) -> bytes:
    """Keyed by the admin token, so that changing that token ends every session."""
    return hmac.digest(_admin_token(runtime).encode(), session.encode(), "sha256")


def _admin_token(runtime: Runtime) -> str:
    token = runtime.settings.admin_token
    return token.get_secret_value() if token else ""
