"""The console asks extract for the cells of a file that is under review."""

from pydantic import BaseModel

from shoutan_common.messages import Call
from shoutan_common.messages.imports import ImportFile


class Preview(BaseModel):
    """A file's cells by grid, row and column, at the places that a `Review` uses."""

    grids: list[list[list[str]]]
    cut_short: bool


class PreviewImport(Call[Preview]):
    upload: ImportFile
