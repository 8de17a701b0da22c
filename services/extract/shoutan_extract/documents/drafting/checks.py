"""From a submission to the findings that the source supports. What it does not is dropped, with a warning."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic_core import to_jsonable_python

from shoutan_extract.documents import dates
from shoutan_extract.documents.drafting import support
from shoutan_extract.documents.drafting.outline import PLACEHOLDER
from shoutan_extract.documents.drafting.subjects import SHORTHAND, groups_in
from shoutan_extract.documents.drafting.submission import Cited, GroupSubmission, Submission
from shoutan_extract.documents.evidence import GAP, Evidence
from shoutan_tournament.drafts import Finding

CATEGORY_SIGNS = {
    "段位赛": "段",
    "级位赛": "级",
    "段级位赛": "段.*级|级.*段",
    "公开赛": "公开",
    "团体赛": "团体",
}
MAX_RULE_CHARACTERS = 2_000

# Given a value and the source's words for it, the value to keep and its warnings. None if it is unsupported.
Verdict = tuple[Any, list[str]] | None


@dataclass
class Checker:
    """Dates are judged by the title and the start, so those of the first submission checked are kept."""

    evidence: Evidence
    issued: date | None
    title: str = ""
    start: date | None = None

    def findings(self, submitted: Submission) -> Iterator[Finding]:
        judges: dict[str, Callable[[Any, str], Verdict]] = {
            "name": self._name,
            "category": _category,
            "start_date": self._start,
            "end_date": self._day_of_play,
            "registration_opens": self._opens,
            "registration_deadline": self._deadline,
            **dict.fromkeys(("organiser", "venue", "hotel", "contact"), _words),
        }
        for field, judge in judges.items():
            if cited := getattr(submitted, field):
                finding = self._finding(Finding(field=field), cited, judge)
                yield finding
                deadline = finding.quote if field == "registration_deadline" else None
                if deadline and self._window(deadline).until_full:
                    yield Finding(field="registration_until_full", value=True, quote=deadline)
        for group in submitted.groups:
            yield from self._group(group)

    def _group(self, group: GroupSubmission) -> Iterator[Finding]:
        name = group.name
        if not (written := self._words_for_group(name)):
            yield Finding(group=name, field="name", warnings=[f"原文里没有“{name}”这个组，已舍弃。"])
            return
        yield Finding(group=name, field="name", value=name, quote=written)
        for field in ("rounds", "fee", "scoring", "ranking", "promotion"):
            if cited := getattr(group, field):
                judge = _rule(getattr(support, field), name)
                yield self._finding(Finding(group=name, field=field), cited, judge)
        if group.promotion and (quote := self.evidence.find(group.promotion.quote, whole_clauses=True)):
            yield Finding(group=name, field="promotion_text", value=quote[:MAX_RULE_CHARACTERS], quote=quote)

    def _words_for_group(self, name: str) -> str | None:
        for shorthand in SHORTHAND.finditer(self.evidence.text):
            if name in groups_in(shorthand):
                return shorthand[0]
        return self.evidence.find(name) or self.evidence.find(name.removesuffix("组"))

    def _finding(self, finding: Finding, cited: Cited[Any], judge: Callable[[Any, str], Verdict]) -> Finding:
        if not (quote := self.evidence.find(cited.quote)):
            finding.warnings = [f"{finding.label}：给出的引文不在原文里，这个值已舍弃。"]
        elif not (verdict := judge(cited.value, quote)):
            finding.warnings = [f"{finding.label}：给出的值与原文“{quote[:80]}”不符，已舍弃。"]
        else:
            finding.value, finding.quote, finding.warnings = to_jsonable_python(verdict[0]), quote, verdict[1]
        return finding

    def _name(self, value: str, quote: str) -> Verdict:
        verdict = _words(value, quote)
        self.title = self.title or (value if verdict else "")
        return verdict

    def _day_of_play(self, value: date, quote: str) -> Verdict:
        return (value, []) if value in dates.days_of_play(quote, self.issued, self.title) else None

    def _start(self, value: date, quote: str) -> Verdict:
        if not self._day_of_play(value, quote):
            return None
        self.start = self.start or value
        if not any(mention.year for mention in dates.mentions(quote)):
            return value, [f"比赛日期没有写年份，已推定为 {value.year} 年。"]
        if (year := dates.year_in(self.title)) and year != value.year:
            return value, [f"名称里的年份是 {year} 年，比赛却在 {value.year} 年举行。"]
        return value, []

    def _window(self, quote: str) -> dates.Window:
        return dates.read_window(quote, self.start, self.issued)

    def _opens(self, value: date, quote: str) -> Verdict:
        written = [mention.last_by(self.start or value) for mention in dates.mentions(quote)]
        return (value, []) if value in (self._window(quote).opens, *written) else None

    def _deadline(self, value: date | None, quote: str) -> Verdict:
        window = self._window(quote)
        return (value, window.warnings) if value == window.deadline else None


def _words(value: str, quote: str) -> Verdict:
    if PLACEHOLDER.match(value):
        return None, []
    written = Evidence(quote).find(value) or Evidence(quote).find(re.sub("[；;]", GAP, value))
    return (" ".join(written.replace("\n", "").replace(GAP, "；").split()), []) if written else None


def _category(value: str, quote: str) -> Verdict:
    return (value, []) if re.search(CATEGORY_SIGNS.get(value, ""), quote) else None


def _rule(supports: Callable[[Any, str, str], bool], group: str) -> Callable[[Any, str], Verdict]:
    def judge(value: Any, quote: str) -> Verdict:
        if value is None:
            return None, [f"{group}的升段升级办法只保留了原文，不会据此计算名额。"]
        return (value, []) if supports(value, quote, group) else None

    return judge
