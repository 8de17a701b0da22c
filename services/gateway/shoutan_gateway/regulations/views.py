"""A rulebook and a draft as the organiser checks them."""

from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel

from shoutan_common.db import Queries
from shoutan_common.errors import NotFound
from shoutan_common.messages.documents import DIGEST_LABELS, DigestField
from shoutan_common.tables.rulebooks import Draft
from shoutan_tournament.drafts import GROUP_FIELDS, TOURNAMENT_FIELDS, Finding, current_values
from shoutan_tournament.rulebooks import edited_digest, get_rulebook


class DigestEntry(BaseModel):
    label: str
    value: str | None  # None means that the rulebook does not say.
    edited: bool


class RulebookView(BaseModel):
    text: str
    version: int
    updated_at: datetime
    digested: bool
    digest: dict[DigestField, DigestEntry]
    warnings: list[str]


class DraftField(BaseModel):
    group: str | None
    field: str
    label: str
    value: Any  # As read. None leaves it to the organiser.
    quote: str | None
    by_code: bool
    warnings: list[str]
    current: Any  # What the tournament holds now.


class DraftView(BaseModel):
    fields: list[DraftField]
    warnings: list[str]
    changes: list[str]
    source_url: str | None
    snapshot: str
    imported_at: datetime


async def view_rulebook(db: Queries, tournament_id: UUID) -> RulebookView:
    rulebook = await get_rulebook(db, tournament_id)
    values = edited_digest(rulebook)
    return RulebookView(
        **rulebook.model_dump(include={"text", "version", "updated_at"}),
        digested=rulebook.digest is not None,
        digest={
            field: DigestEntry(label=label, value=values.get(field), edited=field in rulebook.edits)
            for field, label in DIGEST_LABELS.items()
        },
        warnings=rulebook.digest_warnings,
    )


async def get_draft(db: Queries, tournament_id: UUID) -> Draft:
    if draft := await db.find(Draft, Draft.tournament_id == tournament_id):
        return draft
    raise NotFound("这个赛事还没有导入过规程。")


async def view_draft(db: Queries, tournament_id: UUID) -> DraftView:
    """Every field is listed, also those that nothing was read for."""
    draft, current = await get_draft(db, tournament_id), await current_values(db, tournament_id)
    found = [Finding.model_validate(each) for each in draft.findings]
    groups = [each.group for each in found if each.group and each.field == "name" and each.value]
    blanks = [Finding(field=field) for field in TOURNAMENT_FIELDS]
    blanks += [Finding(group=group, field=field) for group in groups for field in GROUP_FIELDS]
    return DraftView(
        **draft.model_dump(exclude={"findings"}),
        fields=[
            DraftField(**each.model_dump(), label=each.label, current=current.get(place))
            for place, each in {each.place: each for each in blanks + found}.items()
        ],
    )
