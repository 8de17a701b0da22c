"""BM25 over the index that an import leaves in PostgreSQL. No process holds it, so none can be stale."""

from collections import Counter
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import text

from shoutan_common.db import Queries
from shoutan_common.keywords import question_terms, rarity, telling_terms

MAX_QUESTION_CHARACTERS = 300  # Only so much of a long question is looked up.

_POSTINGS = text("""
    SELECT term, course_id, positions, weights, passages FROM (
        SELECT *, sum(length(positions) / 4) OVER (
            ORDER BY length(positions) ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS rarer
        FROM postings
        WHERE term = ANY(:terms) AND (CAST(:course_id AS uuid) IS NULL OR course_id = :course_id)
    ) found JOIN courses ON courses.id = course_id WHERE (rarer >= :effort) IS NOT TRUE
""")


class Hit(NamedTuple):
    course_id: UUID
    position: int


async def best(
    db: Queries, course_id: UUID | None, question: str, limit: int, effort: int | None
) -> list[Hit]:
    """Terms are read from the rarest on. With `effort`, the rest are skipped after so many postings."""
    import numpy as np

    question = question[:MAX_QUESTION_CHARACTERS]
    wanted = {"terms": list(question_terms(question)), "course_id": course_id, "effort": effort}
    rows = await db.rows(_POSTINGS, wanted)
    telling = telling_terms(question)
    scores = {row.course_id: np.zeros(row.passages) for row in rows if row.term in telling}
    postings = [(row, np.frombuffer(row.positions, np.uint32)) for row in rows if row.course_id in scores]

    total, holding = sum(map(len, scores.values())), Counter[str]()
    for row, positions in postings:
        holding[row.term] += len(positions)
    for row, positions in postings:
        worth = rarity(holding[row.term], total)
        scores[row.course_id][positions] += worth * np.frombuffer(row.weights, np.float32)

    found = {
        Hit(course, int(position)): float(each[position])
        for course, each in scores.items()
        for position in np.argpartition(-each, min(limit, len(each) - 1))[:limit]
        if each[position]
    }
    return sorted(found, key=lambda hit: (-found[hit], hit))[:limit]
