"""What the extract service handles."""

from shoutan_common.bus.calls import Responder
from shoutan_common.jobs import Worker
from shoutan_common.messages.documents import DigestRulebook, ImportTournament
from shoutan_common.messages.imports import ImportFile
from shoutan_common.messages.previews import PreviewImport
from shoutan_common.messages.tournaments import ComputeOutlook
from shoutan_common.service import Service
from shoutan_extract.documents.agent import MODEL_ATTEMPTS
from shoutan_extract.documents.digest import digest_rulebook, fail_digest
from shoutan_extract.documents.regulations import fail_tournament, import_tournament
from shoutan_extract.importing import fail_import, import_file
from shoutan_extract.outlook import compute_outlook
from shoutan_extract.previews import preview

service = Service(
    "extract",
    responders=[Responder(PreviewImport, preview, concurrency=4)],
    workers=[
        # Enough that a pairing sheet need not queue behind files that are waiting for the model.
        Worker(ImportFile, import_file, on_failure=fail_import, concurrency=4),
        Worker(ComputeOutlook, compute_outlook, concurrency=1),  # It leaves the processor to imports.
        Worker(ImportTournament, import_tournament, on_failure=fail_tournament, attempts=MODEL_ATTEMPTS),
        Worker(DigestRulebook, digest_rulebook, on_failure=fail_digest),
    ],
)
