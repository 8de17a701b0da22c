"""A tournament's rulebook and its digest. Every write moves the tournament's revision."""

from uuid import UUID

from sqlalchemy import Update
from sqlmodel import col, update

from shoutan_common.db import Queries, Transaction
from shoutan_common.errors import NotFound
from shoutan_common.messages.documents import DIGEST_LABELS, DigestField, DigestRulebook
from shoutan_common.runtime import Runtime
from shoutan_common.tables.rulebooks import Rulebook
from shoutan_tournament.changes import begin_change


async def find_rulebook(db: Queries, tournament_id: UUID) -> Rulebook | None:
    return await db.find(Rulebook, Rulebook.tournament_id == tournament_id)


async def get_rulebook(db: Queries, tournament_id: UUID) -> Rulebook:
    if rulebook := await find_rulebook(db, tournament_id):
        return rulebook
    raise NotFound("这个赛事还没有规程。")


def edited_digest(rulebook: Rulebook) -> dict[str, str | None]:
    return (rulebook.digest or {}) | rulebook.edits


def known_fields(rulebook: Rulebook) -> dict[str, str]:
    """The digest's fields that have a value, by their Chinese labels."""
    values = edited_digest(rulebook)
    return {label: value for field, label in DIGEST_LABELS.items() if (value := values.get(field))}


async def store_rulebook(runtime: Runtime, tx: Transaction, tournament_id: UUID, text: str) -> None:
    """New words make a new version, to be digested afresh. The same words retry a digest that failed."""
    await begin_change(tx, tournament_id)
    old = await find_rulebook(tx, tournament_id)
    if old and old.text == text and (old.digest is not None or not old.digest_warnings):
        return
    version, edits = (old.version + (old.text != text), old.edits) if old else (1, {})
    await tx.put(Rulebook(tournament_id=tournament_id, text=text, version=version, edits=edits))
    await runtime.send(tx, DigestRulebook(tournament_id=tournament_id, version=version))


async def store_digest(
    tx: Transaction, job: DigestRulebook, digest: dict[str, str | None] | None, warnings: list[str]
) -> None:
    """Does nothing if the rulebook has changed or gone meanwhile."""
    if await find_rulebook(tx, job.tournament_id):
        await begin_change(tx, job.tournament_id)
        awaited = col(Rulebook.version) == job.version, col(Rulebook.digest).is_(None)
        await tx.execute(
            _update(job.tournament_id).where(*awaited).values(digest=digest, digest_warnings=warnings)
        )


async def edit_digest(tx: Transaction, tournament_id: UUID, field: DigestField, value: str | None) -> None:
    await begin_change(tx, tournament_id)
    edits = (await get_rulebook(tx, tournament_id)).edits
    await tx.execute(_update(tournament_id).values(edits=edits | {field: value}))


async def forget_edit(tx: Transaction, tournament_id: UUID, field: DigestField) -> None:
    await begin_change(tx, tournament_id)
    edits = (await get_rulebook(tx, tournament_id)).edits
    edits.pop(field, None)
    await tx.execute(_update(tournament_id).values(edits=edits))


def _update(tournament_id: UUID) -> Update:
    return update(Rulebook).where(col(Rulebook.tournament_id) == tournament_id)
