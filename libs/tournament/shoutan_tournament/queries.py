from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from sqlalchemy import text

from shoutan_common.db import Queries


@dataclass(frozen=True)
class Pairing:
    group: str
    number: str
    name: str
    round: int
    board: int | None
    colour: Literal["black", "white"] | None  # None for a bye, or where colours are guessed at the board.
    opponent: str | None  # None for a bye.


_LATEST_PAIRINGS = text("""
    SELECT DISTINCT ON (g.name, p.number)
           g.name AS "group", p.number, p.name, game.round, game.board, rival.name AS opponent,
           CASE WHEN NOT game.colours_known OR game.white IS NULL THEN NULL
                WHEN game.black = p.number THEN 'black' ELSE 'white' END AS colour
    FROM groups g
    JOIN players p ON p.group_id = g.id
    JOIN games game ON game.group_id = g.id AND p.number IN (game.black, game.white)
    LEFT JOIN players rival
           ON rival.group_id = g.id AND rival.number IN (game.black, game.white) AND rival.number <> p.number
    WHERE g.tournament_id = :tournament_id AND strpos(:text, p.name) > 0
    ORDER BY g.name, p.number, game.round DESC
""")


async def latest_pairings(db: Queries, tournament_id: UUID, mentioned_in: str) -> list[Pairing]:
    """The latest pairing of each player whose name occurs in the text."""
    rows = await db.rows(_LATEST_PAIRINGS, {"tournament_id": tournament_id, "text": mentioned_in})
    return [Pairing(**row._mapping) for row in rows]
