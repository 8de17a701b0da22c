"""What the tutor shows a learner. Lessons, questions, options and explanations are Markdown."""

from datetime import date, datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

ExerciseKind = Literal["single_choice", "multiple_choice", "blank", "short_answer", "code"]
ErrorKind = Literal["concept", "prerequisite", "incomplete", "procedure", "slip"]

ERROR_LABELS: dict[ErrorKind, str] = {
    "concept": "概念没掌握",
    "prerequisite": "前置知识不牢",
    "incomplete": "答得不全",
    "procedure": "步骤或计算有误",
    "slip": "粗心",
}


class Reference(BaseModel):
    """A passage of a lesson."""

    subject: str
    lesson_id: UUID
    title: str
    knowledge_point: str | None
    text: str


class Question(BaseModel):
    """An exercise without its answer."""

    id: UUID
    kind: ExerciseKind
    knowledge_point: str
    difficulty: int
    question: str
    options: dict[str, str]  # By letter; empty unless it is a choice.


class Diagnosis(BaseModel):
    error_kind: ErrorKind
    label: str
    knowledge_point: str  # The point at fault, which may be a prerequisite of the exercise's.
    evidence: list[str]
    by: Literal["rules", "model"]


class MasteryChange(BaseModel):
    before: float
    after: float


class Grade(BaseModel):
    """An attempt. `correct` is null until it is graded, and stays null if it never can be."""

    attempt_id: UUID
    exercise_id: UUID
    knowledge_point: str
    status: Literal["pending", "graded", "ungradable"]
    correct: bool | None
    score: int | None
    feedback: str
    your_answer: str
    answer: str
    explanation: str
    mastery: MasteryChange | None  # Null when this attempt did not move it.
    congratulation: str | None
    diagnosis: Diagnosis | None
    references: list[Reference]
    ai_label: str | None


class BookEntry(BaseModel):
    exercise: Question
    attempt_id: UUID  # The latest wrong one.
    your_answer: str
    answer: str
    explanation: str
    diagnosis: Diagnosis | None
    times_wrong: int
    wrong_at: datetime
    corrected: bool


class MistakeBook(BaseModel):
    total: int
    entries: list[BookEntry]


class PointProgress(BaseModel):
    name: str
    aliases: list[str]
    prerequisites: list[str]
    lesson_id: UUID | None
    mastery: float
    answers: int
    state: Literal["unassessed", "weak", "learning", "mastered"]
    review_at: datetime | None


class Progress(BaseModel):
    """Every point comes after its prerequisites."""

    subject: str
    points: list[PointProgress]


class PathStep(BaseModel):
    knowledge_point: str
    reason: Literal["weak", "prerequisite", "probe", "chosen"]
    mastery: float
    lesson_id: UUID | None
    exercises: list[Question]


class PracticePath(BaseModel):
    subject: str
    message: str
    steps: list[PathStep]


class Tally(BaseModel):
    name: str
    count: int


class DiagnosisSummary(BaseModel):
    subject: str
    graded: int
    wrong: int
    pending: int
    error_kinds: list[Tally]  # Commonest first, as are the points.
    points_at_fault: list[Tally]
    weak_points: list[str]
    message: str


class PlanTask(BaseModel):
    activity: Literal["review", "read", "practise"]
    knowledge_point: str
    lesson_id: UUID | None
    exercises: int
    minutes: int


class PlanDay(BaseModel):
    date: date
    minutes: int
    tasks: list[PlanTask]


class StudyPlan(BaseModel):
    subject: str
    daily_minutes: int
    days: list[PlanDay]
    left_over: list[str]  # Points whose review or repair did not fit.
    advice: str
    ai_label: str | None = None  # Set when a model wrote the advice.


class PhotoAnswer(BaseModel):
    recognised_text: str
    answer: str
    steps: list[str] = []
    knowledge_points: list[str] = []
    confidence: float
    references: list[Reference] = []
    coins: int = 0
    ai_label: str | None = None


class CourseReport(BaseModel):
    id: UUID
    name: str
    changed: bool
    points: int
    lessons: int
    exercises: int
    warnings: list[str]
