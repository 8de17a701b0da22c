"""The audit log. The guards write it, so that no route can forget to."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from sqlmodel import col, update
from starlette.datastructures import UploadFile

from shoutan_common.db import Database
from shoutan_common.logs import trace_id
from shoutan_common.tables.safety import AuditEntry
from shoutan_gateway.auth.staff import Staff
from shoutan_gateway.safety.rate_limits import address_of

MAX_FIELDS = 20
MAX_CHARACTERS = 200
SECRET_ENDINGS = ("token", "secret", "password", "key", "code")


@asynccontextmanager
async def audited(db: Database, request: Request, staff: Staff) -> AsyncIterator[None]:
    """The entry is written first, so that not even a crash leaves a change without one."""
    entry = AuditEntry(
        actor=staff.name,
        referee_id=staff.referee_id,
        address=address_of(request),
        method=request.method,
        path=_brief(request.scope["path"]),
        fields=_summary({**request.query_params, **await _body_fields(request)}),
        trace_id=trace_id.get(),
    )
    await db.add(entry)
    outcome = "failed"
    try:
        yield
        outcome = "done"
    except Exception as error:
        if isinstance(error, RequestValidationError) or getattr(error, "status", 500) < 500:
            outcome = "refused"
        raise
    finally:
        await db.execute(update(AuditEntry).where(col(AuditEntry.id) == entry.id).values(outcome=outcome))


async def _body_fields(request: Request) -> Mapping[str, Any]:
    """The request keeps its body once FastAPI has parsed it."""
    if form := await request.form():
        return form
    with suppress(ValueError, RuntimeError):  # No JSON, or an empty form has used up the stream.
        body = await request.json()
        return body if isinstance(body, dict) else {"body": body}
    return {}


def _summary(fields: Mapping[str, Any]) -> dict[str, str]:
    return {
        _brief(name): "***" if name.endswith(SECRET_ENDINGS) else _brief(value)
        for name, value in list(fields.items())[:MAX_FIELDS]
    }


def _brief(value: object) -> str:
    """Short, and without what PostgreSQL cannot store."""
    text = str(value.filename if isinstance(value, UploadFile) else value)[:MAX_CHARACTERS]
    return "".join(character if character.isprintable() else " " for character in text)
