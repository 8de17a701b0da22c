"""The jobs and calls that the tutor handles."""

from shoutan_common.bus.calls import Responder
from shoutan_common.jobs import Worker
from shoutan_common.llm.agents import TUTOR
from shoutan_common.messages import tutor
from shoutan_common.service import Service
from shoutan_common.turns import fail_tutor_turn
from shoutan_tutor.chat.turn import answer_learner
from shoutan_tutor.courses.importing import import_course
from shoutan_tutor.practice import attempts, book, diagnosis, examiner, path, plan, progress, serving
from shoutan_tutor.search import vectors

ABOUT_A_WEEK = 2_000  # Of attempts, at the longest back-off.

service = Service(
    "tutor",
    workers=[
        # One attempt: the learner has already seen part of the first.
        Worker(tutor.AnswerLearner, answer_learner, on_failure=fail_tutor_turn, concurrency=500, attempts=1),
        Worker(
            tutor.GradeAttempt,
            examiner.grade_attempt,
            examiner.give_up,
            concurrency=50,
            attempts=ABOUT_A_WEEK,
        ),
        Worker(tutor.DiagnoseAttempt, examiner.diagnose_attempt, concurrency=20),
        Worker(tutor.WordPlan, plan.word_plan, concurrency=20),
        Worker(tutor.EmbedPassages, vectors.embed_passages, concurrency=1, attempts=ABOUT_A_WEEK),
    ],
    responders=[
        Responder(tutor.ImportCourse, import_course, concurrency=2),
        Responder(tutor.NextExercise, serving.next_exercise),
        Responder(tutor.SubmitAnswer, attempts.submit_answer),
        Responder(tutor.ShowAttempt, attempts.show_attempt),
        Responder(tutor.ShowMistakes, book.show_mistakes),
        Responder(tutor.ShowProgress, progress.show_progress),
        Responder(tutor.SummariseErrors, diagnosis.summarise_errors),
        Responder(tutor.TargetPractice, path.target_practice),
        Responder(tutor.PlanStudy, plan.plan_study),
    ],
    startup=[lambda runtime: runtime.models.prepare(TUTOR), vectors.catch_up],
)
