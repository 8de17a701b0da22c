"""`shoutan parse`: what the importer would read from a file, with no server."""

import json
import sys
from pathlib import Path

from shoutan.files import read_upload
from shoutan_extract.sheets import NoText, read_file
from shoutan_extract.sheets.tables import Table


def print_tables(path: Path) -> None:
    tables = [table.printed() for table in _read(read_upload(path), path.name)]
    sys.stdout.buffer.write(f"{json.dumps({'tables': tables}, ensure_ascii=False, indent=1)}\n".encode())


def _read(content: bytes, filename: str) -> list[Table]:
    try:
        return read_file(content, filename)
    except NoText:
        from shoutan_extract.photos import read_alone
        from shoutan_ocr.local import read_table

        tables, _ = read_alone(read_table(content), filename)
        return tables
