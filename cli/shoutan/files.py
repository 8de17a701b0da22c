"""The files that a command is pointed at."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISDIR

from shoutan_common.errors import InvalidInput
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES, check_upload_size

NOT_DOCUMENTS = {".bak", ".db", ".ini", ".json", ".lnk", ".tmp"}
HIDDEN = (".", "~$", "__MACOSX")  # `~$` begins Excel's lock files.
CAUSES = {
    errno.ENOENT: "没有这个文件或文件夹",
    errno.ENOTDIR: "没有这个文件或文件夹",
    errno.EISDIR: "这是文件夹，不是文件",
    errno.EACCES: "没有读取权限",
}


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = CAUSES.get(error.errno or 0, error.strerror)
        raise InvalidInput(f"无法读取“{error.filename or path}”：{cause}。") from None


def read_upload(path: Path) -> bytes:
    with reading(path), path.open("rb") as file:
        content = file.read(MAX_UPLOAD_BYTES + 1)
    check_upload_size(path.name, len(content))
    return content


def files_in(paths: list[Path]) -> list[Path]:
    """A folder's files come oldest first, so that a corrected sheet follows the one that it corrects."""
    return [file for path in paths for file in _files_at(path)]


def _files_at(path: Path) -> list[Path]:
    with reading(path):  # A mistyped path is refused before anything is created or imported.
        return _documents_under(path) if S_ISDIR(path.stat().st_mode) else [path]


def _documents_under(folder: Path) -> list[Path]:
    found = [each for each in folder.rglob("*") if each.is_file() and _is_document(each.relative_to(folder))]
    if not found:
        raise InvalidInput(f"“{folder}”里没有可以导入的文件。")
    return sorted(found, key=lambda each: (each.stat().st_mtime, each))


def _is_document(path: Path) -> bool:
    return (
        not any(part.startswith(HIDDEN) for part in path.parts) and path.suffix.lower() not in NOT_DOCUMENTS
    )
