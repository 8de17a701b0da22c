"""Telling regulations and promotion lists from other files, with no model."""

import re
from typing import Literal

from shoutan_common.errors import ShoutanError
from shoutan_common.messages.documents import MAX_RULEBOOK_CHARACTERS
from shoutan_extract.documents.drafting.outline import Outline, topics
from shoutan_extract.documents.sources.files import read_content

DocumentKind = Literal["rulebook", "promotions"]

MIN_TOPICS = 3
MAX_WORKBOOK_BYTES = 200_000  # A larger one holds a whole event, and is not worth opening twice.
LIST_TITLE = re.compile(
    r"(?:升段|升级|晋升|晋段|晋级|定段|定级|授予)(?:(?!组|参赛|报名)\w){0,6}(?:名单|公示)"
)
LIST_COLUMNS = re.compile(
    r"^(?=.*姓\s*名).*(?:晋升|升[至为后]|[原新][段级]|授予|申请[段级]|升[段级]情况)", re.MULTILINE
)
SHEET_WORDS = re.compile("台[号次]|桌号|对手分|对阵表|报名表")


def recognise(content: bytes, filename: str) -> DocumentKind | None:
    """None for pictures, for pairing sheets and their like, and for what cannot be read."""
    if b"xl/workbook" in content and len(content) > MAX_WORKBOOK_BYTES:
        return None
    try:
        return recognise_text(read_content(content, filename).text)
    except ShoutanError:
        return None


def recognise_text(text: str) -> DocumentKind | None:
    text = text[:MAX_RULEBOOK_CHARACTERS]
    head = "\n".join(line[:200] for line in text.strip().splitlines()[:8])
    if is_outlined_rulebook(text):
        return "rulebook"
    if (LIST_TITLE.search(head) or LIST_COLUMNS.search(head)) and not SHEET_WORDS.search(head):
        return "promotions"
    return None


def is_outlined_rulebook(text: str) -> bool:
    return bool(re.search("棋|[段级]位|定段", text)) and Outline(text).topics >= MIN_TOPICS


def may_be_rulebook(text: str) -> bool:
    """Loose, since it only decides whether to ask the model."""
    return topics(text) >= MIN_TOPICS
