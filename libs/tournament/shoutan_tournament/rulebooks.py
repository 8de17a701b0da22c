"""A tournament's rulebook and its digest. Every write moves the tournament's revision."""

from uuid import UUID

from shoutan_common.db import Queries
from shoutan_common.messages.documents import DIGEST_LABELS
from shoutan_common.tables.rulebooks import Rulebook


async def find_rulebook(db: Queries, tournament_id: UUID) -> Rulebook | None:
    return await db.find(Rulebook, Rulebook.tournament_id == tournament_id)


def known_fields(rulebook: Rulebook) -> dict[str, str]:
    """The digest's fields that have a value, by their Chinese labels."""
    values = (rulebook.digest or {}) | rulebook.edits
    return {label: value for field, label in DIGEST_LABELS.items() if (value := values.get(field))}
