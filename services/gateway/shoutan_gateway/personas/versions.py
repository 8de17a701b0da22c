"""A persona's history, which only grows. Chat reads the newest version at every turn."""

from uuid import UUID

from sqlalchemy import func, text
from sqlmodel import col, select

from shoutan_common.db import Database, Queries
from shoutan_common.errors import NotFound
from shoutan_common.tables.chat import Persona
from shoutan_gateway.tournaments.lookup import get_tournament


async def list_versions(db: Queries, tournament_id: UUID | None) -> list[Persona]:
    return await db.find_all(
        Persona, Persona.tournament_id == tournament_id, order_by=col(Persona.version).desc()
    )


async def save_version(db: Database, tournament_id: UUID | None, words: str) -> Persona:
    async with db.transaction() as tx:
        if tournament_id:
            await get_tournament(tx, tournament_id, drafts_too=True)
        await tx.execute(text("LOCK personas IN EXCLUSIVE MODE"))  # Readers are not held up.
        last = await tx.value(select(func.max(Persona.version)).where(Persona.tournament_id == tournament_id))
        persona = Persona(tournament_id=tournament_id, version=(last or 0) + 1, text=words)
        await tx.add(persona)
    return persona


async def roll_back(db: Database, tournament_id: UUID | None, version: int) -> Persona:
    old = await db.find(Persona, Persona.tournament_id == tournament_id, Persona.version == version)
    if old is None:
        raise NotFound(f"这个人设没有第{version}版。")
    return await save_version(db, tournament_id, old.text)
