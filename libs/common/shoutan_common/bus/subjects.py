"""Every subject, its payload and who handles it."""

from dataclasses import dataclass

from pydantic import BaseModel

from shoutan_common.messages import billing, chat, documents, imports, ocr, previews, tournaments, tutor


@dataclass(frozen=True)
class Route:
    subject: str
    handler: str | None  # The one service that must handle it. Anyone may watch.

    @property
    def stream(self) -> str:
        return self.subject.partition(".")[0]

    @property
    def consumer(self) -> str:
        return self.subject.replace(".", "_")


ROUTES: dict[type[BaseModel], Route] = {
    chat.AnswerTurn: Route("jobs.chat", "chat"),
    chat.CompressHistory: Route("jobs.compress", "compress"),
    imports.ImportFile: Route("jobs.import", "extract"),
    tournaments.ComputeOutlook: Route("jobs.outlook", "extract"),
    documents.ImportTournament: Route("jobs.tournament_import", "extract"),
    documents.DigestRulebook: Route("jobs.digest", "extract"),
    ocr.ReadPicture: Route("jobs.ocr", "ocr"),
    tutor.AnswerLearner: Route("jobs.tutor", "tutor"),
    tutor.GradeAttempt: Route("jobs.grade", "tutor"),
    tutor.DiagnoseAttempt: Route("jobs.diagnose", "tutor"),
    tutor.WordPlan: Route("jobs.plan", "tutor"),
    tutor.EmbedPassages: Route("jobs.embed", "tutor"),
    tutor.ImportCourse: Route("calls.tutor.import", "tutor"),
    tutor.NextExercise: Route("calls.tutor.next", "tutor"),
    tutor.SubmitAnswer: Route("calls.tutor.submit", "tutor"),
    tutor.ShowAttempt: Route("calls.tutor.attempt", "tutor"),
    tutor.ShowMistakes: Route("calls.tutor.mistakes", "tutor"),
    tutor.ShowProgress: Route("calls.tutor.progress", "tutor"),
    tutor.SummariseErrors: Route("calls.tutor.errors", "tutor"),
    tutor.TargetPractice: Route("calls.tutor.targeted", "tutor"),
    tutor.PlanStudy: Route("calls.tutor.plan", "tutor"),
    ocr.RecogniseText: Route("calls.ocr.text", "ocr"),
    previews.PreviewImport: Route("calls.extract.preview", "extract"),
    imports.RoundPublished: Route("events.round_published", "notify"),
    chat.StopRequested: Route("events.stop_requested", None),
    imports.ImportEnded: Route("events.import_ended", None),
    billing.TokensSpent: Route("events.token_cost", "billing"),
    billing.TurnEnded: Route("events.turn_ended", "billing"),
    billing.GrantCoins: Route("calls.billing.grant", "billing"),
    billing.RefundTurn: Route("calls.billing.refund", "billing"),
    billing.RedeemCode: Route("calls.billing.redeem", "billing"),
}


def answer_subject(turn_id: object) -> str:
    """Carries one turn's events, as ready SSE frames."""
    return f"answers.{turn_id}"


def ping_subject(service: str) -> str:
    """Answered by a service that can take work."""
    return f"ping.{service}"


def controls_subject() -> str:
    """Tells every process that the AI switch or the word list has changed."""
    return "controls.changed"
