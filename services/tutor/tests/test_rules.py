from datetime import UTC, date, datetime
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoutan_tutor.courses.exercises import ExerciseEntry
from shoutan_tutor.practice.elo import Rating, learn, mastery
from shoutan_tutor.practice.marking import normalised
from shoutan_tutor.practice.path import find_path
from shoutan_tutor.practice.plan import schedule
from shoutan_tutor.practice.progress import Standing


def chain(masteries):
    """Each point rests on the one before, and is due for review."""
    return [
        Standing(
            id=uuid4(),
            name=str(n),
            aliases=[],
            prerequisites=[str(n - 1)] * bool(n),
            lesson_id=uuid4(),
            mastery=level,
            answers=3,
            state="weak" if level < 0.6 else "learning",
            review_at=datetime(2027, 1, 1, tzinfo=UTC),
        )
        for n, level in enumerate(masteries)
    ]


def test_being_right_two_times_in_three_does_not_drift_to_mastery():
    learner, skill, point = Rating(), Rating(), Rating()
    for n in range(600):
        learn(learner, skill, point, Rating(), 2, n % 3 > 0)
    assert 0.55 < mastery(learner, skill, point) < 0.78


def test_the_path_goes_five_deep_and_past_mastered_points():
    path = find_path(chain([0.2, 0.2, 0.45, 0.7, 0.55, 0.7, 0.5]), {"6"})
    assert [(stop.point.name, stop.exercises) for stop in path] == [("1", 3), ("2", 2), ("6", 1)]


@given(st.lists(st.floats(0, 1), max_size=20), st.integers(1, 10), st.integers(10, 60))
def test_a_plan_keeps_its_budget_and_forgets_no_review(masteries, days, budget):
    plan, left_over = schedule(chain(masteries), date(2027, 1, 2), days, budget)
    assert all(sum(task.minutes for task in day.tasks) <= budget for day in plan)
    reviewed = {task.knowledge_point for day in plan for task in day.tasks if task.activity == "review"}
    assert len(reviewed | set(left_over)) == len(masteries)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Ｏ（ｎ²）", "o(n^2)", True),
        ("两", "2.0", True),
        ("1，2", "1 2", True),
        ("1 2", "12", False),
        ("2³", "23", False),
    ],
)
def test_blanks_match_however_typed(one, other, same):
    assert (normalised(one) == normalised(other)) is same


@pytest.mark.parametrize(("key", "letter"), [("a", "B"), ("A", "A")])
def test_a_diagrams_labels_are_worded_as_options(key, letter):
    question = "下在哪里？\n\n```board\na b\nX O\n```"
    entry = ExerciseEntry(
        point="提子", kind="单选", difficulty=1, question=question, options=["b", "a"], answer=key
    )
    assert (entry.options, entry.answer) == (["图中 b 点", "图中 a 点"], [letter])
