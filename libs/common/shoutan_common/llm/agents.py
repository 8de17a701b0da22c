"""The limits of each agent. Its prompt and tools live in the service that runs it."""

from dataclasses import dataclass

from shoutan_common.settings import Role


@dataclass(frozen=True)
class Agent:
    name: str
    role: Role  # Chooses the model.
    temperature: float | None
    output_cap: int
    max_calls: int = 1  # Not counting one correction of a submission, or a switch to the fallback model.
    deadline: float = 600  # Seconds for the whole run.
    silence: float | None = None  # Seconds without a chunk after which the provider counts as down.


CHAT = Agent("chat", "chat", 0.3, 4_096, max_calls=5, deadline=480, silence=60)
SUMMARY = Agent("summary", "summary", 0.1, 2_048, deadline=120)
PAIRINGS = Agent("pairings", "pairings", 0.1, 16_384)
PROMOTIONS = Agent("promotions", "promotions", 0.1, 16_384)
PHOTO = Agent("photo", "vision", None, 16_384)
DIGEST = Agent("digest", "digest", 0.1, 16_384)
TOURNAMENT = Agent("tournament", "tournament", 0.1, 16_384)
TUTOR = Agent("tutor", "tutor", 0.3, 4_096, deadline=240, silence=60)
TUTOR_PHOTO = Agent("tutor_photo", "vision", 0.3, 4_096, deadline=240)
GRADING = Agent("grading", "grading", 0.1, 2_048, deadline=120)
PLAN = Agent("plan", "grading", 0.1, 2_048, deadline=120)
