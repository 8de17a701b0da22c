from typing import Any

from shoutan_common.jobs import Worker
from shoutan_common.messages.documents import DigestRulebook, ImportTournament
from shoutan_extract.documents.agent import MODEL_ATTEMPTS
from shoutan_extract.documents.digest import digest_rulebook, fail_digest
from shoutan_extract.documents.regulations import fail_tournament, import_tournament

WORKERS: list[Worker[Any]] = [
    Worker(ImportTournament, import_tournament, on_failure=fail_tournament, attempts=MODEL_ATTEMPTS),
    Worker(DigestRulebook, digest_rulebook, on_failure=fail_digest),
]
