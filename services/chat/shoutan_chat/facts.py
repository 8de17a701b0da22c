"""What a question is about, found by code before any model is called."""

from typing import Literal
from uuid import UUID

from shoutan_common.db import Queries
from shoutan_common.messages.answers import Card
from shoutan_tournament.queries import latest_pairings


class PlayerCard(Card):
    kind: Literal["player"] = "player"
    group: str
    number: str
    name: str
    round: int
    board: int | None
    colour: Literal["black", "white"] | None
    opponent: str | None


async def find_cards(db: Queries, tournament_id: UUID, question: str) -> list[PlayerCard]:
    text = "".join(question.split())
    pairings = await latest_pairings(db, tournament_id, text)
    named = names_in(text, {pairing.name for pairing in pairings})
    return [PlayerCard(**vars(pairing)) for pairing in pairings if pairing.name in named]


def names_in(text: str, names: set[str]) -> set[str]:
    """Longer names go first, so that a question about 吴明轩 is not also about 吴明."""
    found = set()
    for name in sorted(names, key=len, reverse=True):
        if name in text:
            found.add(name)
            text = text.replace(name, " ")
    return found
