"""A course's zip as files, and a file as text or as YAML."""

import hashlib
import io
import re
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

import yaml

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.text import decode_text

MANIFEST = "course.yaml"
MAX_FILES = 5_000
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_NESTING = 8
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)

_UTF8_NAMES = 0x800
_MISREAD_GBK = re.compile("[\u0100-\u07ff\ufffd]")  # In GBK, 图片 is also valid UTF-8, of two rare letters.


def unpack(archive: bytes) -> dict[str, bytes]:
    """By path from the folder that holds the manifest, in the order that a person would number them."""
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            members = {_path(each): each for each in opened.infolist()}
            members = {path: each for path, each in members.items() if not _is_litter(path, each)}
            if len(members) > MAX_FILES or sum(m.file_size for m in members.values()) > MAX_UNPACKED_BYTES:
                raise TooLarge(f"课程太大：最多 {MAX_FILES} 个文件，共 {MAX_UNPACKED_BYTES // 2**20} MB。")
            roots = [path.parent for path in members if path.name == MANIFEST]
            if len(roots) != 1:
                raise InvalidInput(f"一门课要有且只有一个 {MANIFEST}，这里找到 {len(roots)} 个。")
            return {
                str(path.relative_to(roots[0])): opened.read(members[path])
                for path in sorted(members, key=_natural_order)
                if path.is_relative_to(roots[0])
            }
    except ZIP_ERRORS:
        raise InvalidInput("打不开这个文件：请上传完整、没有密码的 zip 压缩包。") from None


def digest_of(content: bytes) -> UUID:
    return UUID(bytes=hashlib.sha256(content).digest()[:16])


def read_text(content: bytes) -> str:
    text = decode_text(content)
    if text is None or "\0" in text:
        raise InvalidInput("不是文本文件，请存为 UTF-8。")
    return re.sub(r"\r\n?", "\n", text)


class _Loader(yaml.CBaseLoader):
    """Every scalar stays text, so that the answers `no`, `010` and `1:30` are not reinterpreted."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise InvalidInput(f"第 {node.start_mark.line + 1} 行起有重复的字段，是不是少了开头的“- ”？")
        return mapping


def read_yaml(content: bytes) -> Any:
    text, depth = read_text(content), 0
    try:
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING or isinstance(event, yaml.AliasEvent):
                raise InvalidInput(f"不能嵌套超过 {MAX_NESTING} 层，也不能用 * 引用。")
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"第 {mark.line + 1} 行" if mark else ""
        raise InvalidInput(
            f"{where}不是有效的 YAML：缩进要用空格而不是 Tab，字段后要跟英文冒号和普通空格，引号要成对。"
        ) from None


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:  # Windows writes GBK and macOS UTF-8, and neither says so.
        with suppress(UnicodeError):
            raw = name.encode("cp437")
            name = unicodedata.normalize("NFC", raw.decode(errors="replace"))
            if _MISREAD_GBK.search(name):
                name = raw.decode("gb18030")
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _is_litter(path: PurePosixPath, member: zipfile.ZipInfo) -> bool:
    return member.is_dir() or any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def _natural_order(path: PurePosixPath) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), str(path))
