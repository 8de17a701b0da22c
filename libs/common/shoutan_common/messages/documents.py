"""Regulations to make a tournament of, and a rulebook to digest."""

from typing import Literal
from uuid import UUID

from shoutan_common.messages import Message, Text

MAX_RULEBOOK_CHARACTERS = 50_000
MAX_DOCUMENT_FILES = 20
MAX_DIGEST_CHARACTERS = 1_500  # Of one field.

DigestField = Literal[
    "organiser",
    "dates",
    "venue",
    "groups",
    "eligibility",
    "format",
    "time_control",
    "rules_and_komi",
    "scoring",
    "tie_breaks",
    "promotion",
    "registration",
    "prizes",
]
DIGEST_LABELS: dict[DigestField, str] = {
    "organiser": "主办单位",
    "dates": "比赛时间",
    "venue": "比赛地点",
    "groups": "组别",
    "eligibility": "参赛资格",
    "format": "赛制",
    "time_control": "用时",
    "rules_and_komi": "规则与贴子",
    "scoring": "计分",
    "tie_breaks": "名次区分",
    "promotion": "升级升段",
    "registration": "报名",
    "prizes": "奖励",
}


class Attachment(Message):
    """A file in the object store, under this id."""

    filename: Text


class ImportTournament(Message):
    """Make a draft from a link, a text or files in reading order, as the import that has this id."""

    url: Text | None = None
    text: Text | None = None
    files: list[Attachment] = []


class DigestRulebook(Message):
    tournament_id: UUID
    version: int
