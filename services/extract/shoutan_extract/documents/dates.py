"""Dates as regulations write them, and the deadline that a sentence sets."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from shoutan_extract.documents.evidence import plain

_DAY = r"\d{1,2}(?![\d:点时])"
_MENTION = re.compile(
    rf"""(?<!\d)(?:
        (?P<numeric>20\d\d(?P<mark>[-./])\d{{1,2}}(?P=mark)\d{{1,2}})(?P<more>(?:[-至、]{_DAY}(?![-./]\d|月))*)
      | (?:(?P<year>20\d\d)年)?(?P<month>\d{{1,2}})月(?P<days>{_DAY}(?:[-至到、]{_DAY}(?![月年]))*)
      | (?P<bare>{_DAY}(?:[-至到、]{_DAY})*)(?:日|号(?![楼馆厅门]))
    )""",
    re.VERBOSE,
)
# 3.13 and 3/13 are dates only before these words or a mark: 3.5小时 and 7.5% are not.
_SHORT = re.compile(
    r"(?<![\d./前])(1[0-2]|0?[1-9])[./](3[01]|[12]\d|0?[1-9])(?![./]?\d)"
    r"(?=(?:[-至到、][\d./]+)*+(?:$|[^\w%]|[日号起至前后止上下晚共]|截止|开[始赛放]|报[名到]|全天|星期|周[\d日]))"
)
_DOTTED_TIME = re.compile(r"(?<=[日号午晚上])\d{1,2}\.\d\d(?:[-至到]\d{1,2}\.\d\d)?")
_COUNTED_BACK = re.compile(r"(?:赛|开赛|开始)前(\d{1,2})个?(天|日|周|星期)")
_UNTIL_FULL = re.compile(r"(?:[额报员数]满|满额)(?:\w{0,3}止)?|先到先得")
_CLOSES = re.compile(r"[止前]|结束|不[再予]|[-至到]\d+[年月日号./]")
_OPEN_ENDED = re.compile(r"[\d日号时点)](?:起|开始|开放)(?![,]?[至到])|(?:开始|开放)(?:报名|时间)|报名开始")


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
    """Spaces go, except between two numbers, and 3.13 becomes 3月13."""
    text = re.sub(r"(?<=\d)(?=[两三四五六七]天)", " ", text)  # Or 14两天 would become 142天.
    text = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(plain(text).split()))
    return _SHORT.sub(r"\1月\2", _DOTTED_TIME.sub("", text))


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
        else:
            stated, days = int(match["month"]), _numbers(match["days"])
            rolls_over = month - stated > 6  # 12月31日至1月1日
            year, month = int(match["year"]) if match["year"] else year and year + rolls_over, stated
        found += [Mention(year, month, day) for day in days]
    return found


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def days_of_play(text: str, issued: date | None, title: str) -> list[date]:
    """A day with no year comes after the document was issued, or else falls in the title's year."""
    days = []
    for mention in mentions(text):
        year = issued.year + (mention[1:] < (issued.month, issued.day)) if issued else year_in(title)
        if (year := mention.year or year) and (day := mention.in_year(year)):
            days.append(day)
    return days


def year_in(title: str) -> int | None:
    found = re.search(r"(?<!\d)20\d\d(?!\d)", plain(title))
    return int(found[0]) if found else None


def signed_on(text: str) -> date | None:
    """The last full date that stands on a line of its own."""
    lines = re.findall(r"^20\d\d年\d+月\d+日$", plain(text).replace(" ", "").replace("\t", ""), re.MULTILINE)
    return next((mention.in_year(1) for line in lines[-1:] for mention in mentions(line)), None)


@dataclass
class Window:
    """When registration is open."""

    opens: date | None = None
    deadline: date | None = None
    until_full: bool = False  # With no closing date, so that it must never be shown as closed.
    warnings: list[str] = field(default_factory=list)


def is_plain_window(text: str) -> bool:
    """Whether each date is clearly the first or the last day, and there is at most one of each."""
    compact, count = _compact(text), len(mentions(text))
    if count < 2:
        return bool(_closes(compact) or _UNTIL_FULL.search(compact) or _OPEN_ENDED.search(compact))
    is_range = re.search(r"[\d日号时点)起][-至到]\d+[年月日号./]", compact) or _OPEN_ENDED.search(compact)
    return count == 2 and bool(is_range) and "即日起" not in compact


def speaks_of_time(text: str) -> bool:
    compact = _compact(text)
    return bool(mentions(text) or _COUNTED_BACK.search(compact) or _UNTIL_FULL.search(compact))


def _closes(compact: str) -> bool:
    return bool(_CLOSES.search(_UNTIL_FULL.sub("", compact)))


def read_window(text: str, start: date | None, issued: date | None) -> Window:
    compact, written = _compact(text), mentions(text)
    days = [mention.last_by(start) if start else mention.year and mention.in_year(1) for mention in written]
    window = Window(opens=issued if "即日起" in compact else None)
    only_opens = _OPEN_ENDED.search(compact) or (_UNTIL_FULL.search(compact) and not _closes(compact))
    if "即日起" not in compact and (len(days) > 1 or (days and only_opens)):
        window.opens = days.pop(0) or None

    if days:
        window.deadline = days[-1] or None
        if not written[-1].year:
            window.warnings.append("报名截止日期没有写年份，已按比赛日期推定。")
    elif start and (back := _COUNTED_BACK.search(compact)):
        window.deadline = start - timedelta(days=int(back[1]) * (1 if back[2] in "天日" else 7))
        window.warnings.append(f"报名截止日期是按“{back[0]}”从开赛日倒推的。")
    elif _UNTIL_FULL.search(compact):
        warning = "报名额满为止，没有截止日期：以报名开始日期代替，不会显示为已截止。"
        return Window(window.opens, window.opens, until_full=True, warnings=[warning])
    if _UNTIL_FULL.search(compact):
        window.warnings.append("报名可能因额满提前截止。")
    return window
