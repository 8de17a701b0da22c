from pathlib import Path

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES

NOT_DOCUMENTS = {".bak", ".db", ".ini", ".json", ".lnk", ".tmp"}


def read_upload(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"无法读取“{path}”：{error.strerror}") from None
    if len(content) > MAX_UPLOAD_BYTES:
        raise TooLarge(f"“{path.name}”太大了，最多 10 MB。")
    return content


def files_in(paths: list[Path]) -> list[Path]:
    """A folder's files come oldest first, so that a corrected sheet follows the one that it corrects."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
        elif found := [
            each for each in path.rglob("*") if _is_importable(each.relative_to(path)) and each.is_file()
        ]:
            files += sorted(found, key=lambda each: (each.stat().st_mtime, each))
        else:
            raise InvalidInput(f"“{path}”里没有可以导入的文件。")
    return files


def _is_importable(path: Path) -> bool:
    hidden = any(
        part.startswith((".", "~$", "__MACOSX")) for part in path.parts
    )  # `~$` is Excel's lock file.
    return not hidden and path.suffix.lower() not in NOT_DOCUMENTS
