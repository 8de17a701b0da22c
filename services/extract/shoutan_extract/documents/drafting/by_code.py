"""What code can read from regulations for certain. It submits, and is checked, as the model is."""

import re
from datetime import date
from itertools import pairwise
from typing import Any

from shoutan_extract.documents import dates
from shoutan_extract.documents.drafting.groups_by_code import read_groups
from shoutan_extract.documents.drafting.outline import Outline
from shoutan_extract.documents.drafting.submission import Submission
from shoutan_extract.documents.evidence import GAP, plain

LABELS = {
    "organiser": "主办(?:单位|方)?",
    "venue": "(?:比赛|竞赛)?(?:地点|场地|地址)|赛场(?:地址)?",
    "hotel": "(?:协议|推荐|指定|住宿)?(?:酒店|宾馆)",
    "contact": "咨询(?:电话|方式)?|联系(?:人|方式|电话|人及电话)",
}
TITLE = re.compile(
    r"(?:关于[举召][办行开])?(.{4,80}?)\s*(?:的?竞赛|(?<=赛)比赛)?(?:规程|章程|的通知|报名通知)"
)
TITLE_START = re.compile(r"关于|20\d\d年(?!\d+月)|第.{1,3}届")
CATEGORIES = {
    "段级位赛": "段位?、?级位|级位?、?段位",
    "段位赛": "段位",
    "级位赛": "级位",
    "公开赛": "公开",
    "团体赛": "团体",
}
NOT_PLAY = "报到|报名|截止|公布|延期|顺延|原定"
MORE_DAYS = r"[2-9]天|[日号]起|另行|待定"
NOT_REGISTRATION = "退|缴|公[布示]|出生|报到|证书|优惠|[更修]改|补报"
NOT_UNDER = {"venue": "报名|报到|住宿|食宿", "contact": "住宿|食宿|酒店"}
MAX_TITLE_LINE = 80
MAX_DAYS = 31


def read_by_code(outline: Outline, issued: date | None) -> Submission:
    fields: dict[str, tuple[Any, str]] = {}
    if title := _title(outline):
        fields["name"] = title, title
        if category := next((name for name, sign in CATEGORIES.items() if re.search(sign, title)), None):
            fields["category"] = category, title
    for field, label in LABELS.items():
        words = outline.labelled(label, NOT_UNDER.get(field, "(?!)"))
        if words and len(words) <= 200:
            fields[field] = words, words

    when = outline.labelled("(?:比赛|竞赛)?(?:时间|日期)", "报名|报到") or ""
    days = _days_of_play(when, issued, title or "")
    if days:
        fields |= {"start_date": (min(days), when), "end_date": (max(days), when)}
    if quote := _registration(outline):
        window = dates.read_window(quote, min(days, default=None), issued)
        if window.opens:
            fields["registration_opens"] = window.opens, quote
        if window.deadline or window.until_full:
            fields["registration_deadline"] = window.deadline, quote

    cited = {field: {"value": value, "quote": quote} for field, (value, quote) in fields.items()}
    return Submission.model_validate(cited | {"groups": read_groups(outline)})


def _title(outline: Outline) -> str | None:
    """In a text that is all one line, the title is told from what precedes it by a space."""
    lines = outline.sections[0].lines[:8]
    broken = [first + second for first, second in pairwise(lines) if not TITLE.match(first)]
    for line in [*filter(TITLE_START.match, broken), *lines, *broken]:
        pieces = re.split(r"[|｜丨】]|\s+(?=20\d\d|第.{1,3}届)", line)
        for piece in pieces if len(line) <= MAX_TITLE_LINE else line.split():
            if (found := TITLE.match(piece.strip())) and re.search("[赛杯]", found[1]):
                return found[1]
    return None


def _days_of_play(when: str, issued: date | None, title: str) -> list[date]:
    """Nothing, if one of the days may be only for check-in, or if there are more than are written."""
    clauses = re.split("[，,；;。…]", when)
    days = set(dates.days_of_play(when, issued, title))
    if "每周" in when or (len(days) == 1 and re.search(MORE_DAYS, plain(when))):
        return []
    if len(days) > 1:
        plainly = "，".join(clause for clause in clauses if not re.search(NOT_PLAY, clause))
        if set(dates.days_of_play(plainly, issued, title)) != days:
            return []
    return list(days) if days and (max(days) - min(days)).days <= MAX_DAYS else []


def _registration(outline: Outline) -> str | None:
    """Every clause on when registration is open, or nothing if together they leave a doubt."""
    passages: list[str] = []
    for sentence in outline.sentences("报名") or [each for each in outline.sentences("") if "报名" in each]:
        clauses = re.split("[，,；;]", sentence)
        kept = [each for each in clauses if not re.search(NOT_REGISTRATION, each)]
        if any(map(dates.speaks_of_time, kept)):
            passages += [sentence] if kept == clauses else kept
    quote = GAP.join(passages)
    return quote if dates.is_plain_window(quote) else None
