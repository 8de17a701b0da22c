"""The group and the round, from a title, a sheet's name or a file's name."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shoutan_extract.sheets.values import is_number, numeral, simplified, tidy, word

_COUNT = r"[\d一二三四五六七八九十]"
_ROUND = re.compile(
    rf"第 ?({_COUNT}{{1,3}})(?:/\d+)? ?轮|轮次[: ]+({_COUNT}{{1,3}})|(?<![a-z])(?:round|r)[ _-]?(\d\d?)(?!\d)"
    rf"|(?<![共前\d])({_COUNT}{{1,2}})轮(?=对阵|后|$)",
    re.IGNORECASE,
)
_LABELLED_GROUP = re.compile(r"组别[: ]+(?!第\S+轮|\S+:)([^\s,;:]{1,30})(?![^\s,;])")
_GROUP = re.compile(
    r"([\w、/+.-]{1,60}?(?:\(\w\))?)(?<!裁判|编排|仲裁|竞赛)(?<![分各本])组(?![委织别长])"
    r"(?: ?\(([A-Z甲乙丙丁男女一二三四五六][^\W轮]?)\)|-?([A-H])(?![A-Za-z\d-]))?"
)
# What may run straight into a group's name: the event's name, a date, a round.
_BEFORE_GROUP = re.compile(
    rf".*(?:[赛杯轮表宫院馆会_]|围棋|对阵|名单|\d{{4}}[-.年]\d+[-.月]\d\d?日?|[春夏秋冬]季|\d月"
    rf"|(?<!\d-)\d{{4}}(?![-年]?$|-\d{{4}})年?|(?<!{_COUNT})(?<![级段])(?<!\b[A-Z])-)"
)
_GRADES = re.compile(rf"(?:{_COUNT}|[-升至级段定无])+[级段][A-Z]?")
_LOOSE_SPACE = re.compile(
    r"(?<=\d) ?- ?(?=\d)|(?<=[\dA-Z级段]) (?=[级段组](?!别))|(?<=[级段子]) (?=[A-Z甲乙丙丁] ?组)"
    r"|(?<=\b[^\W\d]) (?=[^\W\d]\b)"
)
_REMARK = re.compile(r"备?注|说明|提示|下一?轮")
_LABEL = re.compile(r"裁判[长员:]|编排[长员时:]|组别|轮次")
_ABOUT_PLAYERS = re.compile(r"(?:本轮)?(?:轮空|弃权|退赛)(?:选手|棋手)?:")
_SUM = re.compile(r"[合总小]计|total")
_NOTE = re.compile(
    r"裁判|编排|仲裁|记录|制表|打印|签[名字]|时间|日期|地点|轮次|对阵|名单|备注|[^\W\d]{2}:|[。!]|^sep="
)
# These mark a note only where nobody is named, since a name, a team or a column of groups may have them too.
_HINT = re.compile(r"[组页赛表注]|page")
_NAME = re.compile(r"[^\W\d]{1,3}[^\W\d组页表注轮]|\w+·[\w·]+")


class Title(NamedTuple):
    group: str | None = None
    round: int | None = None

    def otherwise(self, other: "Title") -> "Title":
        return Title(self.group or other.group, self.round or other.round)


def read_title(cells: Iterable[str]) -> Title:
    text = simplified(" ".join(cell for cell in cells if cell))[:300]
    text = _LOOSE_SPACE.sub(lambda space: space[0].strip(), text)
    return Title() if _REMARK.match(text) else Title(_group(text), _round(text))


def read_names(sheet: str, filename: str) -> Title:
    return read_name(sheet).otherwise(read_name(filename))


def read_name(name: str) -> Title:
    """A sheet or a file may be called just 1段."""
    stem = simplified(re.sub(r"\.[A-Za-z]\w{1,4}$", "", tidy(name)))
    bare = _ROUND.sub("", stem).strip(" -_")
    return read_title([stem]).otherwise(Title(f"{bare}组" if _GRADES.fullmatch(bare) else None))


def is_note(cells: Sequence[str], name_columns: Iterable[int] = ()) -> bool:
    """Whether a row is plainly a title, a page number, a signature or a sum.

    Any other row counts as data, so that it is either read or reported.
    """
    if sum(map(str.isdecimal, cells)) > 2 and next(filter(None, cells)).isdecimal():  # Most rows.
        return False
    words = " ".join(cells).split()
    if words and _ABOUT_PLAYERS.match(word(words[0])):
        return False
    if not words or _LABEL.match(first := word(words[0])):
        return True
    if _SUM.match(first) and all(map(is_number, words[1:])):
        return True
    if sum(map(bool, cells)) > 2 and any(map(is_number, cells)):
        return False
    if is_number(first) and any(map(is_number, words[1:])):  # A line that could not be spread into cells.
        return False
    text = word("".join(words))
    if not any(map(str.isalnum, text)) or _NOTE.search(text):
        return True
    if sum(map(bool, cells)) == 1 and len(text) > 2 and text.endswith("赛"):
        return True
    is_named = any(_NAME.fullmatch(word(cells[column])) for column in name_columns)
    return not is_named and bool(_HINT.search(text) or _ROUND.search(text))


def _group(text: str) -> str | None:
    if labelled := _LABELLED_GROUP.search(text):
        return labelled[1]
    for found in _GROUP.finditer(text):
        if name := _BEFORE_GROUP.sub("", found[1]).strip("-.、/"):
            part = found[2] or found[3]
            return f"{name[-30:]}组" + (f"({part})" if part else "")
    return None


def _round(text: str) -> int | None:
    rounds = list(_ROUND.finditer(text))  # A title may also name the round whose results it shows.
    found = min(rounds, key=lambda each: not text[each.end() :].lstrip().startswith("对阵"), default=None)
    number = numeral(next(filter(None, found.groups()))) if found else None
    return number if number and number < 100 else None
