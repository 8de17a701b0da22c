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


def mark(exercise: Exercise, answer: str, names: Names, model_at_hand: bool) -> bool | None:
    """None when it takes a model to tell."""
    if exercise.options:
        return chosen_letters(answer, exercise.options) == set(exercise.accepted[0])
    if exercise.kind != "blank":
        return None
    given, *keys = (normalised(names.find(each) or each) for each in (answer, *exercise.accepted))
    if given in keys:
        return True
    return None if model_at_hand and not (given.isdecimal() and keys[0].isdecimal()) else False
