"""Routes for the admin, and one that gives anyone a published rulebook."""

from uuid import UUID

from fastapi import APIRouter, UploadFile
from pydantic import BaseModel, Field

from shoutan_common.messages import Text
from shoutan_common.messages.documents import MAX_DIGEST_CHARACTERS, DigestField
from shoutan_gateway.auth.guards import admin_only, public
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.regulations import actions
from shoutan_gateway.regulations.actions import Choice, Pasted, RulebookText
from shoutan_gateway.regulations.views import DraftView, RulebookView, view_draft, view_rulebook
from shoutan_gateway.schemas import Created
from shoutan_gateway.tournaments.lookup import get_tournament
from shoutan_tournament import rulebooks

router = APIRouter(tags=["regulations"])

ADMIN = "/api/admin/tournaments/{tournament_id}"
MAX_FILES_BYTES = 40 * 1024 * 1024


class NewRulebook(BaseModel):
    text: RulebookText


class PublicRulebook(BaseModel):
    text: str
    digest: dict[str, str]


class DigestEdit(BaseModel):
    value: Text | None = Field(max_length=MAX_DIGEST_CHARACTERS, description="Null means “not stated”.")


class Adoption(BaseModel):
    fields: list[Choice] | None = Field(default=None, max_length=500, description="Null means all.")


@router.post("/api/admin/tournament-imports", dependencies=[admin_only], status_code=202)
async def import_pasted(runtime: RuntimeDep, pasted: Pasted) -> Created:
    return Created(id=await actions.import_pasted(runtime, pasted))


@router.post(
    "/api/admin/tournament-imports/files",
    dependencies=[admin_only],
    status_code=202,
    max_body_size=MAX_FILES_BYTES,
)
async def import_files(runtime: RuntimeDep, file: list[UploadFile]) -> Created:
    """A Word or PDF file, or pictures in reading order."""
    return Created(id=await actions.import_files(runtime, file))


@router.get(f"{ADMIN}/draft", dependencies=[admin_only])
async def draft(db: Db, tournament_id: UUID) -> DraftView:
    return await view_draft(db, tournament_id)


@router.post(f"{ADMIN}/draft/adopt", dependencies=[admin_only])
async def adopt(runtime: RuntimeDep, tournament_id: UUID, adoption: Adoption) -> DraftView:
    await actions.adopt(runtime, tournament_id, adoption.fields)
    return await view_draft(runtime.db, tournament_id)


@router.get("/api/tournaments/{tournament_id}/rulebook", dependencies=[public])
async def published_rulebook(db: Db, tournament_id: UUID) -> PublicRulebook:
    await get_tournament(db, tournament_id)
    rulebook = await rulebooks.get_rulebook(db, tournament_id)
    return PublicRulebook(text=rulebook.text, digest=rulebooks.known_fields(rulebook))


@router.get(f"{ADMIN}/rulebook", dependencies=[admin_only])
async def rulebook(db: Db, tournament_id: UUID) -> RulebookView:
    return await view_rulebook(db, tournament_id)


@router.put(f"{ADMIN}/rulebook", dependencies=[admin_only])
async def store_rulebook(runtime: RuntimeDep, tournament_id: UUID, new: NewRulebook) -> RulebookView:
    async with runtime.db.transaction() as tx:
        await rulebooks.store_rulebook(runtime, tx, tournament_id, "\n".join(new.text.splitlines()))
        return await view_rulebook(tx, tournament_id)


@router.put(f"{ADMIN}/digest/{{field}}", dependencies=[admin_only])
async def edit_digest(db: Db, tournament_id: UUID, field: DigestField, edit: DigestEdit) -> RulebookView:
    async with db.transaction() as tx:
        await rulebooks.edit_digest(tx, tournament_id, field, edit.value)
        return await view_rulebook(tx, tournament_id)


@router.delete(f"{ADMIN}/digest/{{field}}", dependencies=[admin_only])
async def forget_edit(db: Db, tournament_id: UUID, field: DigestField) -> RulebookView:
    async with db.transaction() as tx:
        await rulebooks.forget_edit(tx, tournament_id, field)
        return await view_rulebook(tx, tournament_id)
