"""What a check concluded, and its record."""

import logging
from collections.abc import Iterable
from typing import NamedTuple, get_args
from uuid import UUID

from asyncpg import ForeignKeyViolationError
from prometheus_client import Counter

from shoutan_common.db import Database
from shoutan_common.tables.safety import Direction, ModerationEntry, Verdict

log = logging.getLogger(__name__)

TEXTS = Counter(
    "shoutan_moderated_texts", "Texts, by their worst verdict", ["direction", "verdict", "reason"]
)


class Finding(NamedTuple):
    verdict: Verdict = "pass"
    reason: str = ""  # "word_list" or "wechat"; for text not checked, the kind of `WeChatError`.
    detail: str = ""  # The listed word, WeChat's label, or its error code.


PASS = Finding()
_GRAVITY = get_args(Verdict)


def listed(word: str | None, verdict: Verdict) -> Finding:
    return Finding(verdict, "word_list", word) if word else PASS


def worst(findings: Iterable[Finding]) -> Finding:
    return max(findings, key=lambda finding: _GRAVITY.index(finding.verdict), default=PASS)


async def record(
    db: Database, finding: Finding, direction: Direction, text: str, user_id: UUID, turn_id: UUID | None
) -> None:
    TEXTS.labels(direction, finding.verdict, finding.reason).inc()
    if finding == PASS:
        return
    log.warning(
        "text did not pass",
        extra={"direction": direction, "verdict": finding.verdict, "reason": finding.reason},
    )
    for_audit = finding.verdict == "review" or (finding.verdict, direction) == ("risky", "output")
    entry = ModerationEntry(
        user_id=user_id,
        turn_id=turn_id,
        direction=direction,
        text=text.replace("\0", "") if for_audit else None,
        **finding._asdict(),
    )
    try:
        await db.add(entry)
    except ForeignKeyViolationError:
        log.info("not recorded: the account was deleted meanwhile")
