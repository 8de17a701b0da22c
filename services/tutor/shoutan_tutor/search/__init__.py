"""Finding the passages that answer a question: by keywords always, and by meaning where that is set up."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import text

from shoutan_common.messages.billing import Account
from shoutan_common.messages.study import Reference
from shoutan_common.runtime import Runtime
from shoutan_tutor.search import keywords, vectors
from shoutan_tutor.search.keywords import Hit

CANDIDATES = 20  # From each ranking.
FUSION_DAMPING = 60  # The usual constant of reciprocal rank fusion.

_PASSAGES = text("""
    SELECT courses.name AS subject, lesson_id, title, knowledge_point, text
    FROM unnest(CAST(:courses AS uuid[]), CAST(:positions AS int[]))
        WITH ORDINALITY AS hits(course_id, position, rank)
    JOIN passages USING (course_id, position) JOIN courses ON courses.id = course_id
    ORDER BY rank
""")


def passages_wanted(question: str) -> int:
    return 3 if len(question) < 20 else 8 if len(question) > 50 else 5


async def find_passages(
    runtime: Runtime,
    course_id: UUID | None,
    question: str,
    limit: int,
    account: Account,
    effort: int | None = None,
) -> list[Reference]:
    """In one course, or with None in all of them."""
    rankings = await asyncio.gather(
        keywords.best(runtime.db, course_id, question, CANDIDATES, effort),
        vectors.nearest(runtime, course_id, question, CANDIDATES, account),
    )
    hits = fuse(rankings)[:limit]
    places = {"courses": [hit.course_id for hit in hits], "positions": [hit.position for hit in hits]}
    return [Reference(**row._mapping) for row in await runtime.db.rows(_PASSAGES, places)]


def fuse(rankings: Sequence[Sequence[Hit]]) -> list[Hit]:
    scores: dict[Hit, float] = defaultdict(float)
    for ranking in rankings:
        for rank, hit in enumerate(ranking, 1):
            scores[hit] += 1 / (FUSION_DAMPING + rank)
    return sorted(scores, key=scores.__getitem__, reverse=True)
