from pathlib import Path

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES


def read_upload(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"无法读取“{path}”：{error.strerror}") from None
    if len(content) > MAX_UPLOAD_BYTES:
        raise TooLarge(f"“{path.name}”太大了，最多 10 MB。")
    return content
