"""Routes for a tournament's admin and referees."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Form, Query, Response

from shoutan_common import imports
from shoutan_common.messages.imports import ImportOptions
from shoutan_common.tables.imports import Import
from shoutan_gateway.auth.guards import StaffDep, tournament_staff
from shoutan_gateway.body_limit import MAX_FORM_BYTES
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.imports import corrections, decisions, uploads
from shoutan_gateway.imports.schemas import Acceptance, ImportState, NewName, NewResult, UploadForm
from shoutan_gateway.schemas import Created

router = APIRouter(prefix="/api/admin", tags=["imports"])


async def _own_import(db: Db, staff: StaffDep, import_id: UUID) -> Import:
    row = await imports.get(db, import_id)
    staff.require(row.tournament_id or row.id)  # Regulations with no tournament yet are the admin's alone.
    return row


OwnImport = Annotated[Import, Depends(_own_import)]


@router.post("/imports", status_code=202, max_body_size=MAX_FORM_BYTES)
async def upload(
    runtime: RuntimeDep, staff: StaffDep, form: Annotated[UploadForm, Form(media_type="multipart/form-data")]
) -> Created:
    staff.require(form.tournament_id)
    return Created(id=await uploads.start_import(runtime, form))


@router.get("/imports/{import_id}")
async def progress(row: OwnImport) -> ImportState:
    return ImportState.model_validate(row)


@router.get("/imports/{import_id}/file", response_class=Response)
async def download(runtime: RuntimeDep, row: OwnImport) -> Response:
    return await uploads.source_file(runtime, row)


@router.post("/imports/{import_id}/accept", status_code=202)
async def accept(runtime: RuntimeDep, row: OwnImport, acceptance: Acceptance | None = None) -> Created:
    """Put a file that needs review live, after any corrections. Poll the import for the outcome."""
    await decisions.accept(runtime, row.id, acceptance or Acceptance())
    return Created(id=row.id)


@router.post("/imports/{import_id}/reject")
async def reject(runtime: RuntimeDep, row: OwnImport) -> ImportState:
    return ImportState.model_validate(await decisions.reject(runtime, row.id))


@router.post("/imports/{import_id}/retry", status_code=202)
async def retry(runtime: RuntimeDep, row: OwnImport, options: ImportOptions | None = None) -> Created:
    """Read a failed or waiting file again, with these options changed."""
    await decisions.retry(runtime, row.id, options or ImportOptions())
    return Created(id=row.id)


@router.post("/imports/{import_id}/undo")
async def undo(runtime: RuntimeDep, row: OwnImport) -> ImportState:
    return ImportState.model_validate(await decisions.undo(runtime, row.id))


@router.get("/tournaments/{tournament_id}/imports", dependencies=[tournament_staff])
async def history(
    db: Db,
    tournament_id: UUID,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
    offset: Annotated[int, Query(ge=0, le=1_000_000)] = 0,
) -> list[ImportState]:
    """Newest first, corrections included."""
    rows = await uploads.history(db, tournament_id, limit, offset)
    return [ImportState.model_validate(row) for row in rows]


@router.get("/tournaments/{tournament_id}/warnings", dependencies=[tournament_staff])
async def warnings(db: Db, tournament_id: UUID) -> dict[str, list[str]]:
    """What is still in doubt, by group."""
    return await corrections.open_warnings(db, tournament_id)


@router.post("/tournaments/{tournament_id}/results", dependencies=[tournament_staff])
async def correct_result(runtime: RuntimeDep, tournament_id: UUID, new: NewResult) -> ImportState:
    return ImportState.model_validate(await corrections.correct_result(runtime, tournament_id, new))


@router.post("/tournaments/{tournament_id}/renames", dependencies=[tournament_staff])
async def rename_player(runtime: RuntimeDep, tournament_id: UUID, new: NewName) -> ImportState:
    return ImportState.model_validate(await corrections.rename_player(runtime, tournament_id, new))
