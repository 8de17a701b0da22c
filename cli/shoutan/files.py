"""The files that a command is pointed at."""

from pathlib import Path

from shoutan_common.errors import InvalidInput
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES, check_upload_size

NOT_DOCUMENTS = {".bak", ".db", ".ini", ".json", ".lnk", ".tmp"}
HIDDEN = (".", "~$", "__MACOSX")  # `~$` begins Excel's lock files.


def read_upload(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"无法读取“{path}”：{error.strerror}") from None
    check_upload_size(path.name, len(content))
    return content


def files_in(paths: list[Path]) -> list[Path]:
    """A folder's files come oldest first, so that a corrected sheet follows the one that it corrects."""
    return [file for path in paths for file in (_documents_under(path) if path.is_dir() else [path])]


def _documents_under(folder: Path) -> list[Path]:
    found = [each for each in folder.rglob("*") if each.is_file() and _is_document(each.relative_to(folder))]
    if not found:
        raise InvalidInput(f"“{folder}”里没有可以导入的文件。")
    return sorted(found, key=lambda each: (each.stat().st_mtime, each))


def _is_document(path: Path) -> bool:
    return (
        not any(part.startswith(HIDDEN) for part in path.parts) and path.suffix.lower() not in NOT_DOCUMENTS
    )
