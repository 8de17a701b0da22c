"""What one cell says. A reader raises `Unclear` where it would have to guess."""

import re
import unicodedata
from functools import lru_cache

from shoutan_extract.sheets.tables import Sex

# Only the characters of headings, titles and results: names stay as they are written.
_SIMPLIFIED = str.maketrans(
    "臺檯枱號編單團隊輪積績結組別級對陣後勝負棄權雙總個選員運動稱學場館屬數計備註簽賽圍報頁時間記錄業餘無兒齡碼現開啟盤誌參冊細證話電練聯繫進–—―−~∶",
    "台台台号编单团队轮积绩结组别级对阵后胜负弃权双总个选员运动称学场馆属数计备注签赛围报页时间记录业余无儿龄码现开启盘志参册细证话电练联系进-----:",
)
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]|_x000D_")
_PADDING = re.compile(r"(?<![A-Za-z.]) | (?![A-Za-z])")
_NUMBER = re.compile(
    r"""(?:[\[(【#'=" ]|No\.)*([A-Za-z]{0,3}-?\d{1,12}(?:-\d{1,4})?[A-Za-z]?)(?:\.0+)?[\])】号." ]*"""
)
_BOARD = re.compile(r"[\[(【第#' ]*(\d{1,5})(?:\.0+)?[\])】台桌号.、 ]*")
_SCORE = re.compile(r"[\[(']?([-+]?(?:\d{1,4}(?:[.,]\d+)?|\.\d+))分?[\])]?")
_RANK = re.compile(r"(?:并列|=|T)?第?([\d一二三四五六七八九十]{1,5})(?:\.0+)?名?=?(?:\(并列\))?")
_DIGITS = "一二三四五六七八九"
_PODIUM = {"冠军": 1, "亚军": 2, "季军": 3}
_SEXES: dict[str, Sex] = {
    **dict.fromkeys(("男", "男子", "男生", "m", "male"), "male"),
    **dict.fromkeys(("女", "女子", "女生", "f", "female"), "female"),
}

BLANKS = frozenset({"", "-", "--", "—", "——", "/", "\\"})
BYES = frozenset({"轮空", "空号", "空", "bye", "(轮空)"})


class Unclear(ValueError):
    """The message names the cause, in Chinese."""


def tidy(cell: str) -> str:
    """Half-width, on one line, with single spaces."""
    if cell.isalnum() and unicodedata.is_normalized("NFKC", cell):
        return cell
    cell = unicodedata.normalize("NFKC", _INVISIBLE.sub("", cell).replace("½", ".5"))
    return " ".join(cell.split())


def simplified(text: str) -> str:
    return text.translate(_SIMPLIFIED)


@lru_cache(maxsize=4096)
def word(cell: str) -> str:
    """The form in which a cell is compared with the words that we know."""
    return simplified(cell).replace(" ", "").lower()


def read_words(cell: str) -> str | None:
    """A name or a team, without the spaces that pad or wrap it. Latin words keep theirs."""
    if cell in BLANKS:
        return None
    if len(cell) > 100 or cell.startswith("#"):  # Such as #N/A and #REF!.
        raise Unclear(f"读不懂“{cell[:20]}”")
    return _PADDING.sub("", cell) if " " in cell else cell


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def read_number(cell: str) -> str | None:
    return None if cell in BLANKS else _match(_NUMBER, cell, "编号").upper()


def read_board(cell: str) -> int | None:
    return None if cell in BLANKS or word(cell) in BYES else int(_match(_BOARD, word(cell), "台号")) or None


def read_score(cell: str) -> float | None:
    return None if cell in BLANKS else float(_match(_SCORE, word(cell), "分数").replace(",", "."))


def read_rank(cell: str) -> int | None:
    return None if cell in BLANKS else _PODIUM.get(word(cell)) or numeral(_match(_RANK, word(cell), "名次"))


def read_sex(cell: str) -> Sex | None:
    if cell not in BLANKS and word(cell) not in _SEXES:
        raise Unclear(f"读不懂性别“{cell[:20]}”")
    return _SEXES.get(word(cell))


def read_grade(cell: str) -> str | None:
    return read_words(simplified(cell))


def numeral(text: str) -> int | None:
    """12 or 十二. Zero is no round and no rank."""
    if text.isdecimal():
        return int(text[:9]) or None
    if not (parts := re.fullmatch(f"(?:([{_DIGITS}])?(十))?([{_DIGITS}])?", text)):
        return None
    tens, units = (_DIGITS.index(digit) + 1 if digit else 0 for digit in (parts[1], parts[3]))
    return (10 * (tens or 1) if parts[2] else 0) + units or None


def _match(pattern: re.Pattern[str], cell: str, what: str) -> str:
    if found := pattern.fullmatch(cell):
        return found[1]
    raise Unclear(f"读不懂{what}“{cell[:20]}”")
