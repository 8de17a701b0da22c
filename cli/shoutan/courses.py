"""`shoutan course`: import a course's folder."""

import io
import zipfile
from pathlib import Path
from typing import Any

from shoutan.api import Api, open_api
from shoutan.files import reading
from shoutan.launcher.home import running_settings
from shoutan_common.errors import InvalidInput


def zipped(folder: Path) -> bytes:
    with zipfile.ZipFile(
        archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as opened:
        for path in folder.rglob("*"):
            name = path.relative_to(folder)
            if path.is_file() and not any(part.startswith(".") for part in name.parts):
                opened.write(path, name)
    return archive.getvalue()


def upload_course(api: Api, source: Path) -> Any:
    with reading(source):
        if not (source.is_file() or (source / "course.yaml").is_file()):
            raise InvalidInput(f"{source} 不是 zip，也不是含有 course.yaml 的文件夹。")
        content = zipped(source) if source.is_dir() else source.read_bytes()
    return api.post("/api/admin/courses", files={"file": ("course.zip", content)}, timeout=310)


def run_course_import(source: Path) -> None:
    settings = running_settings()
    with open_api(settings) as api:
        api.log_in_as_admin(settings)
        report = upload_course(api, source)
    print(
        "{name}：{points} 个知识点，{lessons} 篇课文，{exercises} 道题。".format_map(report),
        *report["warnings"],
        sep="\n",
    )
