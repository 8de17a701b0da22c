"""A promotion list as read, and the check of its head counts."""

import re
from dataclasses import dataclass, field

from shoutan_extract.documents.evidence import plain
from shoutan_tournament.rules.spelling import clean_grade

_GRADE = r"(?:业余)?(?:\d{1,2}|初)[段级]|无级"
_MOVE = re.compile(
    rf"(?:(?P<before>{_GRADE}|\d{{1,2}})位?(?:棋手)?)?(?:晋?升|晋级?|定|授予|→|->)[为至到]?(?P<after>{_GRADE})(?!位?组)"
)
_GROUP = re.compile(r"(?:^|[、.)\s,赛])([^\s、.,():赛]{1,10}?(?<![各小事判])组)(?!委|织|别)")
_COUNT = re.compile(
    r"(?:\(|共计?|合计:?|等|以下|以上|下列)(\d{1,4})[人名位](?!(?:棋手|选手)?(?:参[赛加]|报名))"
)


@dataclass(frozen=True)
class Heading:
    """What a line says of the players under it."""

    group: str | None = None
    from_grade: str | None = None
    to_grade: str | None = None


@dataclass
class Entry:
    name: str
    line: int  # Of the source, from 0.
    heading: Heading = Heading()
    note: str | None = None


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # The organiser must look at these before it counts.


def read_heading(line: str) -> Heading:
    text = plain(line)
    group, move = _GROUP.search(text), _MOVE.search("".join(text.split()))
    after = move and clean_grade(move["after"])
    before = move and after and move["before"] and (clean_grade(move["before"]) or move["before"] + after[-1])
    return Heading(group[1] if group else None, before or None, after or None)


def stated_counts(line: str) -> list[int]:
    return [int(count) for count in _COUNT.findall("".join(plain(line).split()))]


def miscounts(lines: list[str], entries: list[Entry]) -> list[str]:
    """A count is of the whole list, or of the names from its line to the next count or heading, or back."""
    counts = {number: found for number, line in enumerate(lines) if (found := stated_counts(line))}
    headings = {number for number, line in enumerate(lines) if read_heading(line) != Heading()}
    faults = []
    for number, stated in counts.items():
        edges = headings | set(counts)
        ends = [min((n for n in stops if n > number), default=len(lines)) for stops in (edges, counts)]
        start = max((n for n in edges if n < number), default=0)
        spans = [range(number, end) for end in ends] if number in headings else [range(start, number + 1)]
        spans += [range(number, ends[0])]
        read = [sum(entry.line in span for entry in entries) for span in spans]
        faults += [
            f"“{lines[number].strip()[:60]}”写的是 {count} 人，读到的是 {read[0] or len(entries)} 人。"
            for count in stated
            if count not in (len(entries), *read)
        ]
    return faults
