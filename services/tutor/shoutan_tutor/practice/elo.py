"""The learner model: online Elo, with recent form and a gain from practice."""

import math
from dataclasses import dataclass

LEVEL_GAP = 0.6  # What one level of a teacher's difficulty is taken to be worth, before any answer.
FORM_STEP, FORM_MEMORY = 0.4, 0.6
PRACTICE_GAIN = 0.3  # Any answer teaches something, and the first teaches most.
DOUBT = 2  # After this many answers, mastery has come half of the way from 0.5.


@dataclass
class Rating:
    value: float = 0
    answers: int = 0
    form: float = 0  # Only a skill has form: the fading surprise of its last few answers.

    def move(self, surprise: float, k: float, least: float = 0) -> None:
        self.value += max(k / (1 + 0.05 * self.answers), least) * surprise
        self.answers += 1


def chance(learner: Rating, skill: Rating, hardness: float) -> float:
    return 1 / (1 + math.exp(hardness - learner.value - skill.value - skill.form))


def mastery(learner: Rating, skill: Rating, point: Rating) -> float:
    return 0.5 + (chance(learner, skill, point.value) - 0.5) * skill.answers / (skill.answers + DOUBT)


def learn(learner: Rating, skill: Rating, point: Rating, exercise: Rating, level: int, right: bool) -> float:
    """Move all four by one answer. Returns the chance that it was given beforehand."""
    expected = chance(learner, skill, point.value + exercise.value + (level - 2) * LEVEL_GAP)
    surprise = right - expected
    learner.move(surprise, 0.4, least=0.1)
    skill.move(surprise, 0.3)
    skill.value += PRACTICE_GAIN / skill.answers
    skill.form = FORM_MEMORY * skill.form + FORM_STEP * surprise
    point.move(-surprise, 0.3)
    exercise.move(-surprise, 0.4)
    return expected
