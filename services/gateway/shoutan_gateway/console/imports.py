"""One import: its progress, or its review beside the source."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from shoutan_common.bus.calls import ask
from shoutan_common.errors import ShoutanError
from shoutan_common.messages.imports import ImportFile, Review
from shoutan_common.messages.previews import PreviewImport
from shoutan_common.pictures import is_picture
from shoutan_common.runtime import Runtime
from shoutan_gateway.console.pages import BehindLogin, PageDep
from shoutan_gateway.imports.routes import OwnImport

router = APIRouter(route_class=BehindLogin)


@router.get("/imports/{import_id}")
async def one_import(page: PageDep, row: OwnImport) -> Response:
    if row.kind == "tournament" and row.status == "done" and page.staff.is_admin:
        return RedirectResponse(f"/admin/t/{row.tournament_id}/draft")
    if row.status != "needs_review":
        return page.show("import", row=row)
    source = await _source(page.runtime, ImportFile.model_validate(row.job))
    return page.show("review", row=row, review=Review.model_validate(row.review or {}), **source)


async def _source(runtime: Runtime, upload: ImportFile) -> dict[str, object]:
    """The decision can still be made when the cells cannot be shown."""
    pictured = is_picture(await runtime.bus.read_upload(upload.import_id))
    try:
        preview, trouble = await ask(runtime.bus, PreviewImport(upload=upload)), None
    except ShoutanError as error:
        preview, trouble = None, str(error)
    return {"pictured": pictured, "preview": preview, "trouble": trouble}
