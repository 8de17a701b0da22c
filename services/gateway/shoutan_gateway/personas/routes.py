from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field

from shoutan_common.messages import Text
from shoutan_common.tables.chat import Persona
from shoutan_gateway.auth.guards import admin_only
from shoutan_gateway.dependencies import Db
from shoutan_gateway.personas import versions

router = APIRouter(prefix="/api/admin/personas", tags=["personas"], dependencies=[admin_only])


class NewPersona(BaseModel):
    text: Text = Field(max_length=2_000)
    tournament_id: UUID | None = None


class Rollback(BaseModel):
    version: int = Field(ge=1, lt=2**31)
    tournament_id: UUID | None = None


@router.get("")
async def list_persona_versions(db: Db, tournament_id: UUID | None = None) -> list[Persona]:
    """Newest first: the first is in force. Without a tournament, those of the general persona."""
    return await versions.list_versions(db, tournament_id)


@router.post("", status_code=201)
async def save_persona(db: Db, new: NewPersona) -> Persona:
    return await versions.save_version(db, new.tournament_id, new.text)


@router.post("/rollback", status_code=201)
async def roll_persona_back(db: Db, rollback: Rollback) -> Persona:
    return await versions.roll_back(db, rollback.tournament_id, rollback.version)
