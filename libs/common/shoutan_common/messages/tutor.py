"""The tutor's jobs, calls and stream events. A `subject` is a course's name, alias or id."""

from uuid import UUID

from shoutan_common.messages import Call, Message, study
from shoutan_common.messages.answers import AnswerEvent

MAX_COURSE_BYTES = 50 * 1024 * 1024


class AnswerLearner(Message):
    """Answer the learner's question, typed or photographed, that has this id."""

    paid: bool = False  # Coins are held for it.


class GradeAttempt(Message):
    """Grade the attempt that has this id."""


class DiagnoseAttempt(Message):
    """Have the model look into the wrong attempt that has this id."""


class WordPlan(Message):
    """Put the study plan that has this id into words."""


class EmbedPassages(Message):
    """Give a vector to every passage that lacks one."""


class ImportCourse(Call[study.CourseReport]):
    upload_id: UUID


class NextExercise(Call[study.Question]):
    user_id: UUID
    subject: str | None
    point: str | None = None


class SubmitAnswer(Call[study.Grade]):
    user_id: UUID
    exercise_id: UUID
    answer: str
    request_id: str | None = None


class ShowAttempt(Call[study.Grade]):
    user_id: UUID
    attempt_id: UUID
    diagnose: bool = False  # Ask the model about a wrong answer that only the rules have diagnosed.


class ShowMistakes(Call[study.MistakeBook]):
    user_id: UUID
    subject: str | None
    corrected_too: bool = False
    offset: int = 0


class ShowProgress(Call[study.Progress]):
    user_id: UUID
    subject: str | None


class SummariseErrors(Call[study.DiagnosisSummary]):
    user_id: UUID
    subject: str | None


class TargetPractice(Call[study.PracticePath]):
    user_id: UUID
    subject: str | None
    points: list[str] = []  # In place of the weak ones.


class PlanStudy(Call[study.StudyPlan]):
    user_id: UUID
    subject: str | None
    days: int
    daily_minutes: int


class SessionOpened(AnswerEvent):
    event = "session"
    id: UUID
    session_id: UUID  # The same, under the name that the next question sends it back by.
    turn_id: UUID


class References(AnswerEvent):
    event = "references"
    passages: list[study.Reference]
