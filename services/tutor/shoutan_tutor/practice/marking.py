"""The grading that code can do."""

import re

from shoutan_common.courses import spelling
from shoutan_common.errors import InvalidInput
from shoutan_common.keywords import fold
from shoutan_common.tables.courses import Exercise
from shoutan_tutor.names import Names

LETTERS = "ABCDEFGH"

_POWERS = str.maketrans({"²": "^2", "³": "^3", "ⁿ": "^n", "−": "-"})
_NUMERALS = {word: str(number) for number, word in enumerate("零一二三四五六七八九十")} | {"两": "2"}
_MEASURE = re.compile("(?<=.)[个口块颗只次种条层手子][气子棋眼边]?$")


def chosen_letters(answer: str, options: list[str]) -> set[str]:
    """From letters however separated, or else from an option's own words."""
    offered = LETTERS[: len(options)]
    letters = set(re.sub(r"[\s,、;.。()和]", "", fold(answer)).upper())
    if not (letters and letters <= set(offered)):
        letters = {
            a for a, option in zip(offered, options, strict=True) if spelling(option) == spelling(answer)
        }
    if not letters:
        raise InvalidInput(f"答案“{answer[:20]}”不在选项 {'、'.join(offered)} 之中。")
    return letters


def normalised(answer: str) -> str:
    """Spaces and commas count only between digits, where they tell 1 2 from 12."""
    text = fold(answer.translate(_POWERS)).strip().rstrip("。.")
    text = re.sub(r"[\s,、;]", "", re.sub(r"(?<=\d)[\s,、;]+(?=\d)", "\t|", text))
    return _NUMERALS.get(text) or re.sub(r"^(-?\d+)\.0+$", r"\1", text)


def mark_blank(exercise: Exercise, answer: str, names: Names, model_is_on: bool) -> bool | None:
    """None when it takes a model to tell."""
    given, *keys = (normalised(names.find(each) or each) for each in (answer, *exercise.accepted))
    if keys[0].isdecimal():  # "几口气" is answered as well by "两口" as by "2".
        given = normalised(_MEASURE.sub("", given))
    if given in keys:
        return True
    return None if model_is_on and not (given.isdecimal() and keys[0].isdecimal()) else False
