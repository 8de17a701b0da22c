"""Where the importer hands over a file that is not a sheet of games."""

from shoutan_common.jobs import Job
from shoutan_common.messages.imports import ImportFile
from shoutan_common.runtime import Runtime
from shoutan_extract.documents.promotions import import_promotions
from shoutan_extract.documents.recognition import DocumentKind, recognise, recognise_text
from shoutan_extract.documents.regulations import import_rulebook
from shoutan_extract.documents.sources import read_uploads

__all__ = ["import_document", "recognise", "recognise_text"]


async def import_document(runtime: Runtime, job: Job[ImportFile], content: bytes, kind: DocumentKind) -> None:
    """Ends the import, or raises."""
    source = await read_uploads(runtime.bus, {job.message.import_id: job.message.filename})
    if kind == "rulebook":
        await import_rulebook(runtime, job, source)
    else:
        await import_promotions(runtime, job, source, content)
