"""Regulations to findings: code reads what it can, the model reads the rest, and both are checked."""

import json
from itertools import combinations
from typing import Any

from shoutan_extract.documents.dates import signed_on
from shoutan_extract.documents.drafting.by_code import read_by_code
from shoutan_extract.documents.drafting.checks import Checker
from shoutan_extract.documents.drafting.outline import Outline
from shoutan_extract.documents.drafting.submission import Submission
from shoutan_extract.documents.evidence import Evidence, letters
from shoutan_extract.documents.sources import Source
from shoutan_tournament.drafts import DATE_FIELDS, Finding, Place
from shoutan_tournament.rules.regulations import Scoring

WORDED = ("name", "organiser", "venue", "hotel", "contact")


def read_draft(source: Source, submitted: Submission | None) -> list[Finding]:
    issued = signed_on(source.text) or source.posted
    checker = Checker(Evidence(source.text), issued)
    findings: dict[Place, Finding] = {}
    for finding in checker.findings(read_by_code(Outline(source.text), issued)):
        if finding.quote:
            findings[finding.place] = finding.model_copy(update={"by_code": True})
    for finding in checker.findings(submitted or Submission()):
        certain = findings.get(finding.place)
        findings[finding.place] = _settle(certain, finding) if certain else finding
    _drop_dates_out_of_order(findings)
    return list(findings.values())


def _settle(certain: Finding, offered: Finding) -> Finding:
    """Where the two disagree, code's reading stands: a document cannot talk code into anything."""
    if offered.value is None:
        dropped = [] if offered.quote else offered.warnings
        instead = "已改用程序从原文读到的值。" if certain.value is not None else ""
        return certain.model_copy(update={"warnings": certain.warnings + [w + instead for w in dropped]})
    if certain.value is None:
        if certain.field == "promotion" and not Evidence(offered.quote or "").find(certain.quote or ""):
            offered.warnings.append(f"{offered.label}：模型只引用了有关条文的一部分，请核对是否漏了条件。")
        return offered
    if certain.field in WORDED and letters(certain.value) in letters(offered.value):
        return offered if letters(certain.value) != letters(offered.value) else certain
    if certain.field in ("category", "promotion_text") or _meaning(certain) == _meaning(offered):
        return certain
    if certain.field in WORDED and letters(offered.value) in letters(certain.value):
        return certain
    theirs = "另一种规则" if isinstance(offered.value, dict) else shown(offered.value)
    warning = f"{certain.label}：模型读到的是 {theirs}，与程序读到的不同，已采用后者，请核对。"
    return certain.model_copy(update={"warnings": [*certain.warnings, warning]})


def _meaning(finding: Finding) -> Any:
    """Without what two right readings may put differently."""
    if finding.field == "scoring":
        scoring = Scoring.model_validate(finding.value)
        return scoring.win, scoring.for_draw, scoring.for_bye, scoring.bye_opponent
    if finding.field == "promotion":
        tiers = [tier | {"award": None} for tier in finding.value["tiers"]]
        by_share = any(tier["percent"] or tier["fraction"] for tier in tiers)
        return finding.value | {"tiers": tiers} | ({} if by_share else {"rounding": None})
    return finding.value


def _drop_dates_out_of_order(findings: dict[Place, Finding]) -> None:
    """Of two dates in the wrong order, the start is trusted. Registration may close on the last day."""
    days = [finding for field in DATE_FIELDS if (finding := findings.get((None, field)))]
    for earlier, later in reversed(list(combinations(days, 2))):
        if not (earlier.value and later.value) or earlier.value <= later.value:
            continue
        if (earlier.field, later.field) == ("registration_deadline", "start_date") and later is not days[-1]:
            continue
        wrong = later if earlier.field == "start_date" else earlier
        cause = f"{earlier.label}（{earlier.value}）晚于{later.label}（{later.value}）"
        wrong.value, wrong.warnings = None, [f"{cause}，{wrong.label}已舍弃。"]


def shown(value: Any) -> str:
    return "（空）" if value is None else json.dumps(value, ensure_ascii=False).strip('"')
