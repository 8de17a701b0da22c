"""The second engine: a vision model transcribes the picture, and the local reading checks its work."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from shoutan_common.llm.request import ChatMessage
from shoutan_common.messages.ocr import Cell, Reading
from shoutan_common.pictures import model_parts
from shoutan_ocr.pages import open_pages

PROMPT = (
    "Transcribe everything in these images, which follow one another, as a Markdown table. "
    "Put titles and other lines outside the table on lines of their own. Keep empty cells. "
    "Leave nothing out, correct nothing, and add no comment."
)
UNSURE_SHARE = 0.1  # With more of its cells doubtful than this, the roster will not mend a local reading.
UNCONFIRMED = 0.5  # A model gives no confidence, and invents fluently.


def is_unsure(reading: Reading) -> bool:
    cells = [cell for row in reading.rows for cell in row if cell.text]
    return not _numbered(reading.texts) or sum(cell.doubtful for cell in cells) > UNSURE_SHARE * len(cells)


def build_prompt(content: bytes) -> list[ChatMessage]:
    pictures = [part for page in open_pages(content) for part in model_parts(page)]
    return [{"role": "user", "content": [*pictures, {"type": "text", "text": PROMPT}]}]


def read_transcript(markdown: str, local: Reading | None) -> Reading | None:
    """None if it holds no table, or lacks clear rows. A cell is sure only where the local engine agrees."""
    lines = [line.strip() for line in markdown.replace("\0", "").splitlines()]
    rows = [_cells(line) for line in lines if line and not re.fullmatch(r"```.*|[-:| ]*--[-:| ]*", line)]
    clear = [["" if cell.doubtful else cell.text for cell in row] for row in local.rows] if local else []
    if _numbered(rows) < max(_numbered(clear), 1):
        return None
    seen = [[(_key(cell.text), cell) for cell in row] for row in local.rows] if local else []
    return Reading(rows=[_compared(row, seen) for row in rows], engine="vision")


def _numbered(rows: list[list[str]]) -> int:
    return sum(len(row) > 2 and any(map(str.isdigit, row)) for row in rows)


def _cells(line: str) -> list[str]:
    cells = re.sub(r"<br ?/?>|\*\*|^#+", "", line).removeprefix("|").removesuffix("|").split("|")
    return [cell.strip() for cell in cells]


def _key(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def _compared(texts: list[str], seen: Sequence[list[tuple[str, Cell]]]) -> list[Cell]:
    """What the local engine read clearly stands, since a model may slip a row and not notice."""
    keys = list(map(_key, texts))
    wanted = set(keys) - {""}
    twin = max(seen, key=lambda row: len(wanted & dict(row).keys()), default=[])
    if 2 * len(wanted & dict(twin).keys()) < len(wanted):
        twin = []
    if len(twin) != len(texts):  # The columns do not line up, so the texts are looked for, in their order.
        blocks = SequenceMatcher(None, keys, [key for key, _ in twin], autojunk=False).get_matching_blocks()
        found = {ours + step: twin[theirs + step] for ours, theirs, size in blocks for step in range(size)}
        twin = [found.get(index, ("", Cell())) for index in range(len(keys))]
    return [
        cell if local_key and not cell.doubtful else _as_transcribed(cell, text, agreed=key == local_key)
        for text, key, (local_key, cell) in zip(texts, keys, twin, strict=True)
    ]


def _as_transcribed(cell: Cell, text: str, agreed: bool) -> Cell:
    confidence = 1 if agreed else UNCONFIRMED
    return cell.model_copy(update={"text": text, "confidence": confidence, "model_only": not agreed})
