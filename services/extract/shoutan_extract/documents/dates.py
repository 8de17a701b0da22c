"""Dates as regulations write them, and the deadline that a sentence sets."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from shoutan_extract.documents.evidence import plain

_DAY = r"\d{1,2}(?![\d:点时])"
_MENTION = re.compile(
    rf"""(?<!\d)(?:
        (?P<numeric>20\d\d(?P<mark>[-./])\d{{1,2}}(?P=mark)\d{{1,2}})(?P<more>(?:[-至、]{_DAY}(?![-./]\d))*)
      | (?:(?P<year>20\d\d)年)?(?P<month>\d{{1,2}})月(?P<days>{_DAY}(?:[-至到、]{_DAY}(?![月年]))*)
      | (?P<bare>{_DAY}(?:[-至到、]{_DAY})*)(?:日|号(?![楼馆厅门]))
      | (?<=[-至])(?P<short>\d{{1,2}}[./]\d{{1,2}})(?![\d./])
    )""",
    re.VERBOSE,
)
_COUNTED_BACK = re.compile(r"(?:赛|开赛|开始)前(\d{1,2})个?(天|日|周|星期)")
UNTIL_FULL = re.compile("[额报员数]满|满额|先到先得")


class Mention(NamedTuple):
    year: int | None
    month: int
    day: int

    def in_year(self, year: int) -> date | None:
        """None for a day that does not exist. A year of its own is kept."""
        with suppress(ValueError):
            return date(self.year or year, self.month, self.day)
        return None

    def last_by(self, limit: date) -> date | None:
        """In the year that fits something due before an event."""
        day = self.in_year(limit.year)
        return day if self.year or (day and day <= limit) else self.in_year(limit.year - 1)


def _compact(text: str) -> str:
    """Spaces go, except between two numbers."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(plain(text).split()))


def mentions(text: str) -> list[Mention]:
    """In order. A range gives its two ends, and a day takes the month and year written before it."""
    found: list[Mention] = []
    for match in _MENTION.finditer(_compact(text)):
        year, month = found[-1][:2] if found else (None, 0)
        if match["numeric"]:
            year, month, *days = _numbers(match[0])
        elif match["bare"]:
            if not found or re.search("[路街道巷]$", match.string[: match.start()]):
                continue
            days = _numbers(match[0])
        elif match["month"] or found:
            stated, *days = _numbers(match["short"] or f"{match['month']} {match['days']}")
            rolls_over = month - stated > 6  # 12月31日至1月1日
            year, month = int(match["year"]) if match["year"] else year and year + rolls_over, stated
        else:
            continue
        found += [Mention(year, month, day) for day in days]
    return found


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def days_before(text: str) -> timedelta | None:
    """How long before the start "赛前5天" is."""
    found = _COUNTED_BACK.search(_compact(text))
    return timedelta(days=int(found[1]) * (1 if found[2] in "天日" else 7)) if found else None
