"""What one cell says. A reader raises `Unclear` where it would have to guess."""

import re
import unicodedata
from functools import lru_cache

from shoutan_tournament.rules import spelling
from shoutan_tournament.rules.regulations import Sex

_MARKS = str.maketrans("–—―−~∶⁄", "-----:/")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]|_x000D_")
_NUMBER = re.compile(
    r"""(?:[\[(【#'=" ]|No\.)*([A-Za-z]{0,3}-?\d{1,12}(?:-\d{1,4})?[A-Za-z]?)(?:\.0+)?[\])】号." ]*"""
)
_BOARD = re.compile(r"[\[(【第#' ]*(\d{1,5})(?:\.0+)?[\])】台臺桌号號.、 ]*")
_SCORE = re.compile(r"[\[(']?([-+]?(?:\d{1,4}(?:[.,]\d+)?|\.\d+))分?[\])]?")
_RANK = re.compile(r"(?:并列|=|T)?第?([\d一二三四五六七八九十]{1,5})(?:\.0+)?名?=?(?:\(并列\))?")
_ERROR = re.compile(r"#[A-Z/0#]+[!?]?")  # Such as #N/A and #REF!.
_PODIUM = {"冠军": 1, "亚军": 2, "季军": 3}

BLANKS = frozenset({"", "-", "--", "—", "——", "/", "\\"})
BYES = frozenset({"轮空", "輪空", "空号", "空號", "空", "bye"})


class Unclear(ValueError):
    """The message names the cause, in Chinese."""


def tidy(cell: str) -> str:
    """Half-width, on one line, with single spaces."""
    if cell.isalnum() and unicodedata.is_normalized("NFKC", cell):
        return cell
    cell = unicodedata.normalize("NFKC", _INVISIBLE.sub("", cell).replace("½", ".5"))
    return " ".join(cell.split())


def simplified(text: str) -> str:
    return spelling.simplified(text).translate(_MARKS)


@lru_cache(maxsize=4096)
def word(cell: str) -> str:
    """The form in which a cell is compared with the words that we know."""
    return simplified(cell).replace(" ", "").lower()


def read_words(cell: str) -> str | None:
    """A name or a team, without the spaces that pad or wrap it. Latin words keep theirs."""
    if cell in BLANKS:
        return None
    if len(cell) > 100 or _ERROR.fullmatch(cell):
        raise Unclear(f"读不懂“{cell[:20]}”")
    return spelling.clean_name(cell) if " " in cell else cell


def is_bye(cell: str) -> bool:
    return cell.replace(" ", "").strip("()[]【】-").lower() in BYES


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def read_number(cell: str) -> str | None:
    return None if cell in BLANKS else _match(_NUMBER, cell, "编号").upper()


def read_board(cell: str) -> int | None:
    return None if cell in BLANKS or is_bye(cell) else int(_match(_BOARD, cell, "台号")) or None


def read_score(cell: str) -> float | None:
    if cell in BLANKS:
        return None
    return float(_match(_SCORE, word(cell), "分数").replace(",", "."))


def read_total(cell: str) -> float | None:
    """总得分 can be negative, which Excel's number formats may show as (1.33) or 1.33-."""
    negative = re.fullmatch(r"\(([\d.]+)\)|([\d.]+)-", cell)
    return read_score(f"-{negative[1] or negative[2]}" if negative else cell)


def read_rank(cell: str) -> int | None:
    return None if cell in BLANKS else _PODIUM.get(word(cell)) or numeral(_match(_RANK, word(cell), "名次"))


def read_sex(cell: str) -> Sex | None:
    if not (sex := spelling.read_sex(cell)) and cell not in BLANKS:
        raise Unclear(f"读不懂性别“{cell[:20]}”")
    return sex


def read_grade(cell: str) -> str | None:
    return spelling.clean_grade(cell) or read_words(cell)


def numeral(text: str) -> int | None:
    """12 or 十二. Zero is no round and no rank."""
    return spelling.read_number(text) or None


def _match(pattern: re.Pattern[str], cell: str, what: str) -> str:
    if found := pattern.fullmatch(cell):
        return found[1]
    raise Unclear(f"读不懂{what}“{cell[:20]}”")
