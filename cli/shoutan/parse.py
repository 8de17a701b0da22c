import json
from pathlib import Path

from shoutan.files import read_upload
from shoutan_extract.sheets import read_file


def print_tables(path: Path) -> None:
    tables = read_file(read_upload(path), path.name)
    print(json.dumps({"tables": [table.printed() for table in tables]}, ensure_ascii=False, indent=1))
