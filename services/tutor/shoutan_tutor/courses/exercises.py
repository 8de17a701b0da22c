"""An exercise as a teacher writes it, in YAML or in a row of a sheet."""

import re
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, field_validator, model_validator

from shoutan_common.courses import spelling
from shoutan_common.diagrams import FENCE
from shoutan_common.errors import InvalidInput
from shoutan_common.messages import Text
from shoutan_common.messages.study import ExerciseKind
from shoutan_tutor.practice.marking import LETTERS, chosen_letters

KINDS: dict[str, ExerciseKind] = {
    "单选": "single_choice",
    "判断": "single_choice",
    "多选": "multiple_choice",
    "填空": "blank",
    "简答": "short_answer",
    "问答": "short_answer",
    "编程": "code",
    "代码": "code",
}
DIFFICULTIES = {"1": 1, "易": 1, "简单": 1, "2": 2, "中": 2, "中等": 2, "3": 3, "难": 3, "困难": 3}
VERDICTS = {"对": ("对", "正确", "是", "√", "true", "t"), "错": ("错", "错误", "否", "×", "false", "f")}

Short = Annotated[Text, Field(min_length=1, max_length=500)]
Long = Annotated[Text, Field(min_length=1, max_length=4_000)]
_one_or_more = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class ExerciseEntry(BaseModel, extra="forbid"):
    id: Text = Field(default="", max_length=50)
    point: Short
    kind: ExerciseKind
    difficulty: int
    question: Long
    options: list[Short] = Field(default=[], max_length=len(LETTERS))
    answer: Annotated[list[Long], _one_or_more] = Field(min_length=1, max_length=10)
    key_points: Annotated[list[Short], _one_or_more] = Field(default=[], max_length=10)
    explanation: Text = Field(default="", max_length=4_000)

    @property
    def identity(self) -> str:
        """What makes it the same exercise at the next import."""
        return self.id or "\n".join(" ".join(each.split()) for each in (self.question, *self.options))

    @model_validator(mode="before")
    @classmethod
    def _true_or_false(cls, entry: object) -> object:
        if not (isinstance(entry, dict) and "判断" in str(entry.get("kind")) and not entry.get("options")):
            return entry
        given = spelling(str(entry.get("answer")))
        verdict = next((verdict for verdict, words in VERDICTS.items() if given in words), given)
        return entry | {"options": list(VERDICTS), "answer": verdict}

    @field_validator("kind", mode="before")
    @classmethod
    def _known_kind(cls, typed: object) -> str:
        name = spelling(str(typed)).removesuffix("题")
        if name not in (*KINDS, *KINDS.values()):
            raise ValueError(f"题型只能是{'、'.join(KINDS)}，不能是“{typed}”")
        return KINDS.get(name, name)

    @field_validator("difficulty", mode="before")
    @classmethod
    def _known_difficulty(cls, typed: object) -> int:
        if difficulty := DIFFICULTIES.get(re.sub(r"\.0+$", "", spelling(str(typed)))):
            return difficulty
        raise ValueError(f"难度只能是 1、2、3，不能是“{typed}”")

    @model_validator(mode="after")
    def _sound_key(self) -> Self:
        if not self.kind.endswith("choice"):
            if self.options:
                raise InvalidInput("只有选择题才有选项。")
            return self
        self.options = _without_letters(self.options)
        if len(set(self.options)) < max(2, len(self.options)):
            raise InvalidInput("选择题至少要有两个选项，且不能重复。")
        if f"```{FENCE}" in self.question and all(re.fullmatch("[a-n]", each) for each in self.options):
            self._name_the_points()
        letters = {letter for each in self.answer for letter in chosen_letters(each, self.options)}
        if self.kind == "single_choice" and len(letters) > 1:
            raise InvalidInput(f"单选题的答案却有 {len(letters)} 个：{''.join(sorted(letters))}。")
        self.answer = ["".join(sorted(letters))]
        return self

    def _name_the_points(self) -> None:
        """A diagram's labels would read "A a". A key in small letters means the labels, not the options."""
        letters = str.maketrans(dict(zip(self.options, LETTERS, strict=False)))
        self.answer = [each.translate(letters) for each in self.answer]
        self.options = [f"图中 {label} 点" for label in self.options]


def _without_letters(options: list[str]) -> list[str]:
    """Teachers often type "A. " and "B. " themselves."""
    labels = [
        re.match(rf"{letter}\s*[.．、:：)）]\s*", option)
        for letter, option in zip(LETTERS, options, strict=False)
    ]
    return [label.string[label.end() :] for label in labels if label] if all(labels) else options
