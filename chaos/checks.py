"""What must hold afterwards, read from the database and compared with what the users were told."""

from shoutan_common.waiting import wait_for

SETTLE_SECONDS = 150  # Past the deadline of a summary whose model stalls.

# Each query finds the rows that break its promise.
PROMISES = {
    "every accepted job has ended": "SELECT subject, id, status, error FROM jobs WHERE ended_at IS NULL",
    "no import, grade or charge is given up": """
        SELECT subject, id, error FROM jobs
        WHERE status = 'failed'
            AND (subject IN ('jobs.import', 'jobs.outlook', 'jobs.grade') OR subject LIKE 'events.%')""",
    "every turn has ended": """
        SELECT id FROM turns WHERE status = 'open' UNION SELECT id FROM tutor_turns WHERE status = 'open'""",
    "every import is applied once": """
        SELECT id, status, error, count(import_id) FROM imports LEFT JOIN sources ON import_id = id
        WHERE filename = 'round1.csv' GROUP BY id HAVING status <> 'done' OR count(import_id) <> 1""",
    "every ledger adds up": """
        SELECT user_id, balance FROM wallets LEFT JOIN ledger USING (user_id)
        GROUP BY user_id HAVING balance <> welcome_grant + coalesce(sum(amount), 0)""",
    "no turn is charged twice": """
        SELECT turn_id FROM ledger WHERE kind = 'turn' GROUP BY 1 HAVING count(*) > 1""",
    "no coins stay held": "SELECT turn_id, coins FROM holds",
    "every answer moves mastery once": """
        SELECT user_id, answers FROM learners WHERE answers <> (
            SELECT count(*) FROM attempts
            WHERE user_id = learners.user_id AND counts AND status = 'graded')""",
}
# Breaks every promise about the database, to show that no check passes for want of rows to look at.
_SABOTAGE = """
    UPDATE jobs SET ended_at = NULL, status = 'failed';
    UPDATE turns SET status = 'open' WHERE id = (SELECT id FROM turns LIMIT 1);
    INSERT INTO sources (group_id, position, import_id, content)
        SELECT group_id, -1 - position, import_id, content FROM sources;
    DELETE FROM games WHERE board = 1;
    ALTER TABLE ledger DROP CONSTRAINT ledger_turn_id_kind_key;
    INSERT INTO ledger (id, user_id, kind, amount, shortfall, turn_id, note, created_at)
        SELECT gen_random_uuid(), user_id, kind, amount, shortfall, turn_id, note, created_at FROM ledger;
    INSERT INTO holds (turn_id, user_id, coins) SELECT gen_random_uuid(), user_id, 1 FROM wallets;
    UPDATE learners SET answers = answers + 1;
    UPDATE attempts SET score = 1;
"""
_IDLE = "SELECT true WHERE NOT EXISTS (SELECT FROM jobs WHERE ended_at IS NULL)"
_CHARGED = "SELECT turn_id::text, -sum(amount) FROM ledger WHERE kind = 'turn' GROUP BY 1"
_SCORES = "SELECT id::text, score FROM attempts"
_GAMES = """
    SELECT board, black, white, result FROM games JOIN sources USING (group_id)
    WHERE import_id = $1 ORDER BY board
"""


async def settle(db):
    await wait_for(lambda: db.fetchval(_IDLE), SETTLE_SECONDS)


async def breaches(db, crowd):
    """For each promise, the cases that break it."""
    found = await _in_the_books(db, crowd)
    trial = db.transaction()
    await trial.start()
    await db.execute(_SABOTAGE)
    blind = [promise for promise, cases in (await _in_the_books(db, crowd)).items() if not cases]
    await trial.rollback()
    return found | {
        "nothing hangs, and every refusal is a 429 or 503": crowd.failures,
        "each check of the database fails when its promise is broken": blind,
    }


async def _in_the_books(db, crowd):
    found = {promise: [dict(row) for row in await db.fetch(query)] for promise, query in PROMISES.items()}
    charged, scores = dict(await db.fetch(_CHARGED)), dict(await db.fetch(_SCORES))
    return found | {
        "a turn costs what its user was told": [
            (turn, coins, charged.get(turn))
            for turn, coins in crowd.coins.items()
            if charged.get(turn, 0) != coins
        ],
        "no accepted import is lost": [
            accepted
            for accepted, sheet in crowd.sheets.items()
            if list(map(tuple, await db.fetch(_GAMES, accepted))) != _games_of(sheet)
        ],
        "no accepted answer is lost": [
            attempt
            for attempt, score in crowd.grades.items()
            if score is None or scores.get(attempt) != score
        ],
    }


def _games_of(sheet):
    return [
        (board, black.number, white and white.number, result)
        for board, black, white, result, _ in sheet.pairings
    ]
