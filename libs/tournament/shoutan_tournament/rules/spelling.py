"""One form for the many ways in which names, groups, grades and numbers are written."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from shoutan_tournament.rules.regulations import Sex

_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000}
NUMERAL = "[零〇一二两三四五六七八九十百千]+"  # A pattern, for use in others.

_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\x00]")
_SPACE_BY_CHINESE = re.compile(r"(?<=[^\x00-\u024f]) | (?=[^\x00-\u024f])")
_RANGE_MARK = re.compile(r"[-‐‑‒–—―−~〜]+|(?<=[\d段级])[至到](?=\d)")
_NUMERAL_OF_GRADE = re.compile(rf"{NUMERAL}(?=(?:[-‐‑‒–—―−~〜至到升、](?:{NUMERAL}|\d+))?[段级])")
_GRADE = re.compile(r"(?:业余|业)?0*([1-9]\d?)(段|级|D|K|DAN|KYU)")
_SEXES: dict[str, Sex] = {
    **dict.fromkeys(("男", "男子", "男生", "男性", "m", "male"), "male"),
    **dict.fromkeys(("女", "女子", "女生", "女性", "f", "female"), "female"),
}
_SURNAMES = {
    "曾": "zeng", "单": "shan", "解": "xie", "仇": "qiu", "区": "ou", "查": "zha", "朴": "piao",
    "乐": "yue", "翟": "zhai", "覃": "qin", "缪": "miao", "盖": "ge", "尉": "yu", "折": "she",
}  # fmt: skip


def clean_name(text: str) -> str:
    """A name as it is shown: `吴　明` is 吴明, and `Li  Ming` is Li Ming."""
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return _SPACE_BY_CHINESE.sub("", " ".join(plain.split()))


def is_same_name(one: str, other: str) -> bool:
    return one == other or name_key(one) == name_key(other)


def name_key(text: str) -> str:
    """Equal for spellings that differ only in spaces, width, case or traditional characters."""
    return simplified(clean_name(text)).replace(" ", "").casefold()


def group_key(text: str) -> str:
    """Equal for `10—9级组` and `10级-9级`, for `c组` and `Ｃ组`, and for `一段组` and `业余1段组`."""
    key = _with_grades_in_digits(text)
    key = _RANGE_MARK.sub("-", key.removeprefix("业余") if re.match(r"业余\d", key) else key)
    return re.sub(r"(?<=\d)([段级])(?=[-升]\d+\1)", "", key).removesuffix("组") + "组"


def clean_grade(text: str) -> str | None:
    """`一段`, `业余1段` and `1D` are all 1段. None if the text is no grade."""
    key = _with_grades_in_digits(text)
    if key in ("无级", "无级别", "无级位"):
        return "无级"
    if match := _GRADE.fullmatch(key):
        return match[1] + ("段" if match[2][0] in "段D" else "级")
    return None


def read_sex(text: str) -> Sex | None:
    return _SEXES.get(name_key(text))


def read_number(text: str) -> int | None:
    """`12`, `１２`, `十二` and `一二` are all 12. None if the text is no whole number."""
    text = name_key(text)
    if re.fullmatch(r"[0-9]{1,18}", text):
        return int(text)
    if len(text) > 18 or not re.fullmatch(NUMERAL, text):
        return None
    if not _UNITS.keys() & set(text):
        return int("".join(str(_DIGITS[digit]) for digit in text))
    total = digit = 0
    for character in text:
        if character in _UNITS:
            total, digit = total + (digit or 1) * _UNITS[character], 0
        else:
            digit = _DIGITS[character]
    return total + digit


def simplified(text: str) -> str:
    return text if text.isascii() else "".join(map(_simplified_character, text))


def initials(name: str) -> str:
    """`lzy` for 林知远."""
    return "".join(syllable[0] for syllable in pinyin(name))


@lru_cache(maxsize=20_000)
def pinyin(name: str) -> tuple[str, ...]:
    """A name's syllables, with a surname read as surnames are: 曾 is zeng, not ceng."""
    from pypinyin import lazy_pinyin  # Its dictionaries take time and memory.

    key = name_key(name)
    syllables = lazy_pinyin(key)
    if key[:1] in _SURNAMES:
        syllables[0] = _SURNAMES[key[0]]
    return tuple(syllables)


def _with_grades_in_digits(text: str) -> str:
    key = name_key(text).upper().replace("初段", "1段")
    return _NUMERAL_OF_GRADE.sub(lambda numeral: str(read_number(numeral[0]) or numeral[0]), key)


@lru_cache(maxsize=20_000)
def _simplified_character(character: str) -> str:
    return str(_converter().convert(character)) if "\u3400" <= character <= "\u9fff" else character


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
