from shoutan_common.jobs import Worker
from shoutan_common.messages.imports import ImportFile
from shoutan_common.service import Service
from shoutan_extract import outlook, previews
from shoutan_extract.documents import workers as documents
from shoutan_extract.importing import fail_import, import_file

service = Service(
    "extract",
    responders=previews.RESPONDERS,
    workers=[
        # Enough that a pairing sheet need not queue behind files that are waiting for the model.
        Worker(ImportFile, import_file, on_failure=fail_import, concurrency=4),
        *outlook.WORKERS,
        *documents.WORKERS,
    ],
)
