"""The ways in which a game's result is written."""

import re
from functools import lru_cache

from shoutan_extract.sheets.values import Unclear, word
from shoutan_tournament.rules.games import Result, with_sides_swapped

_BLACK, _WHITE = "(?:黑|先)[方棋手]?", "(?:白|后)[方棋手]?"
_WINS = r"(?:中盘|超时)?胜(?:[\d./又半]+[子目])?"
_ABSENT = "(?:弃权|缺席|弃)负?"
_HALF = r"(?:0?\.5|1/2)"
_WON, _LOST, _DREW = "(?:[123]|胜|√)", "(?:0|负|×|x)", f"(?:{_HALF}|和|平)"

# Words that name a colour.
_BY_COLOUR: dict[Result, str] = {
    "black_win": rf"{_BLACK}{_WINS}|{_WHITE}(?:中盘|超时)?负|b\+(?:r|t|[\d.]+)?|黑",
    "white_win": rf"{_WHITE}{_WINS}|{_BLACK}(?:中盘|超时)?负|w\+(?:r|t|[\d.]+)?|白",
    "black_win_forfeit": rf"{_WHITE}{_ABSENT}|{_BLACK}(?:不战胜|胜\({_WHITE}{_ABSENT}\)|胜\(弃权\))|b\+f",
    "white_win_forfeit": rf"{_BLACK}{_ABSENT}|{_WHITE}(?:不战胜|胜\({_BLACK}{_ABSENT}\)|胜\(弃权\))|w\+f",
}
# Scores run from left to right, so here "black" is the left side.
_BY_SIDE: dict[Result, str] = {
    "unknown": r"[-:/]*|0[-:]0|vs\.?|对|未赛|待定|未开始|进行中",
    "black_win": rf"{_WON}[-:]{_LOST}|[2胜]:|:负|[左甲]方?胜",
    "white_win": rf"{_LOST}[-:]{_WON}|:[2胜]|负:|[右乙]方?胜",
    "draw": rf"1[-:]1|{_DREW}[-:]{_DREW}|[和平][棋局]?",
    "black_win_forfeit": rf"(?:[123]?\+|{_WON}):0?-|(?:{_WON}\+?)?:{_ABSENT}|"
    rf"{_WON}\+:0|{_WON}[-:]0\(?弃权\)?",
    "white_win_forfeit": rf"0?-:(?:[123]?\+|{_WON})|{_ABSENT}:(?:{_WON}\+?)?|"
    rf"0:{_WON}\+|0[-:]{_WON}\(?弃权\)?",
    "double_forfeit": rf"0-:0-|双方?{_ABSENT}|双负|{_ABSENT}:{_ABSENT}",
}

# What a spreadsheet makes of a typed score: 2:0 is a time, 2-0 is February 2000, and 1-1 is New Year's Day.
_RETYPED = [
    (r"(?:1899-12-3[01]t?|上午)?0?(\d):0?(\d)(?::00)?(?:am)?", r"\1:\2"),
    (r"12:0(\d)(?::00)?am", r"0:\1"),
    (r"2000-0([12])-01", r"\1:0"),
    (r"20\d\d-01-01|1月1日", "1:1"),
]


@lru_cache(maxsize=1024)
def read_result(cell: str, black_is_left: bool = True) -> Result:
    text = _as_typed(cell)
    if result := _look_up(_BY_COLOUR, text):
        return result
    if result := _look_up(_BY_SIDE, text):
        return result if black_is_left else with_sides_swapped(result)
    if re.fullmatch(_ABSENT, text):
        raise Unclear(f"“{cell}”没有写明是哪一方")
    raise Unclear(f"读不懂成绩“{cell[:20]}”")


def is_result(cell: str) -> bool:
    try:
        read_result(cell)
    except Unclear:
        return False
    return True


@lru_cache(maxsize=1024)
def names_a_colour(cell: str) -> bool:
    return _look_up(_BY_COLOUR, word(cell)) is not None


@lru_cache(maxsize=1024)
def points_for_win(cell: str) -> int | None:
    """What a score says that a win is worth: 2 for 2:0, and 1 for 1-0 or for a draw of 0.5:0.5."""
    text = _as_typed(cell)
    if won := re.fullmatch(r"([123])\+?[-:]0-?|0-?[-:]([123])\+?", text):
        return int(won[1] or won[2])
    return 1 if re.fullmatch(rf"{_HALF}[-:]{_HALF}", text) else None


def _as_typed(cell: str) -> str:
    text = re.sub(r"(?<=\d)\.0+(?!\d)", "", word(cell).replace("比", ":"))
    for pattern, score in _RETYPED:
        if retyped := re.fullmatch(pattern, text):
            return retyped.expand(score)
    return text


def _look_up(forms: dict[Result, str], text: str) -> Result | None:
    return next((result for result, form in forms.items() if re.fullmatch(form, text)), None)
