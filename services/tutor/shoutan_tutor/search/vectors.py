"""Search by meaning, with pgvector. Without an embeddings endpoint, or while it is down, it finds nothing."""

from contextlib import suppress
from uuid import UUID

from sqlalchemy import text

from shoutan_common.jobs import Job
from shoutan_common.llm.embeddings import BATCH, embedder_of
from shoutan_common.llm.errors import ModelError
from shoutan_common.messages.billing import Account
from shoutan_common.messages.tutor import EmbedPassages
from shoutan_common.runtime import Runtime
from shoutan_tutor.search.keywords import MAX_QUESTION_CHARACTERS, Hit

QUESTION_SECONDS = 2  # A learner is waiting, and keywords will do.
BATCH_SECONDS = 60

# An exact scan: an approximate index would filter by course only afterwards, and starve a small one.
_NEAREST = text("""
    SELECT course_id, position, vector <=> CAST(CAST(:vector AS real[]) AS vector) AS distance
    FROM passages JOIN embeddings USING (digest)
    WHERE model = :model AND (CAST(:course_id AS uuid) IS NULL OR course_id = :course_id)
        AND vector_dims(vector) = cardinality(CAST(:vector AS real[]))
    ORDER BY distance LIMIT :limit
""")
_LACKING = text("""
    SELECT DISTINCT ON (digest) digest, title || E'\n' || text AS text FROM passages
    WHERE NOT EXISTS (SELECT FROM embeddings e WHERE model = :model AND e.digest = passages.digest)
    LIMIT :limit
""")
_SAVE = text("""
    INSERT INTO embeddings VALUES (:model, :digest, CAST(CAST(:vector AS real[]) AS vector))
    ON CONFLICT DO NOTHING
""")


async def nearest(
    runtime: Runtime, course_id: UUID | None, question: str, limit: int, account: Account
) -> list[Hit]:
    if embedder := embedder_of(runtime):
        with suppress(ModelError):
            (vector,) = await embedder.embed([question[:MAX_QUESTION_CHARACTERS]], account, QUESTION_SECONDS)
            wanted = {"vector": vector, "model": embedder.model, "course_id": course_id, "limit": limit}
            rows = await runtime.db.rows(_NEAREST, wanted)
            farthest = 1 - embedder.min_similarity
            return [Hit(row.course_id, row.position) for row in rows if row.distance <= farthest]
    return []


async def catch_up(runtime: Runtime) -> None:
    """After an import, and at start-up in case the endpoint or its model is new."""
    embedder = embedder_of(runtime)
    if embedder and await runtime.db.row(_LACKING, {"model": embedder.model, "limit": 1}):
        await runtime.send(runtime.db, EmbedPassages())


async def embed_passages(runtime: Runtime, job: Job[EmbedPassages]) -> None:
    if not (embedder := embedder_of(runtime)):
        return
    while rows := await runtime.db.rows(_LACKING, {"model": embedder.model, "limit": BATCH}):
        vectors = await embedder.embed([row.text for row in rows], Account(), BATCH_SECONDS)
        saved = [
            {"model": embedder.model, "digest": row.digest, "vector": vector}
            for row, vector in zip(rows, vectors, strict=True)
        ]
        await runtime.db.execute(_SAVE, saved)
