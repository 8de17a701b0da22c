"""From whatever an organiser brings to one text."""

import asyncio
import re
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import urldefrag
from uuid import UUID, uuid4

from shoutan_common.bus import Bus
from shoutan_common.bus.calls import ask
from shoutan_common.errors import InvalidInput, ShoutanError, TooLarge
from shoutan_common.messages.documents import MAX_DOCUMENT_FILES, MAX_RULEBOOK_CHARACTERS
from shoutan_common.messages.ocr import RecogniseText
from shoutan_extract.documents.sources.fetching import fetch
from shoutan_extract.documents.sources.files import read_content
from shoutan_extract.sheets import NoText

LITTLE_TEXT = 400  # An article with less says its piece in pictures.
OCR_SECONDS = 180
FROM_PICTURES = "文字是从图片里识别的，可能有错字，请对照原图核对日期、数字和姓名。"
UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\u200b-\u200f\u2060\ufeff\ud800-\udfff]")


@dataclass
class Source:
    text: str
    warnings: list[str] = field(default_factory=list)
    posted: date | None = None
    key: str | None = None  # What tells that a link was imported before.

    def __post_init__(self) -> None:
        self.text = "\n".join(line.rstrip() for line in UNSEEN.sub("", self.text).splitlines()).strip("\n")
        if len(self.text) > MAX_RULEBOOK_CHARACTERS:
            raise TooLarge(f"正文超过 {MAX_RULEBOOK_CHARACTERS} 字，请只保留规程或名单本身。")


async def read_uploads(bus: Bus, files: dict[UUID, str]) -> Source:
    """Uploads by id and name, as the pages of one document."""
    pages = []
    for upload_id, filename in files.items():
        try:
            article = await asyncio.to_thread(read_content, await bus.read_upload(upload_id), filename)
            pages.append(Source(article.text, posted=article.posted))
        except NoText:
            pages.append(await _recognise(bus, upload_id))
    return _joined(pages)


async def read_link(bus: Bus, url: str) -> Source:
    download = await fetch(url)
    try:
        article = await asyncio.to_thread(read_content, download.content, download.url)
    except NoText:
        pages, identity = [await _recognise_content(bus, download.content)], None
    else:
        pages, identity = [Source(article.text, posted=article.posted)], article.identity
        if len(article.text) < LITTLE_TEXT:
            pages += await _read_pictures(bus, article.pictures)
        elif article.pictures:
            pages[0].warnings.append(f"文章里的 {len(article.pictures)} 张图片没有读取，如含规程内容请补上。")
    source = _joined(pages)
    source.key = identity or urldefrag(download.url).url
    return source


async def _read_pictures(bus: Bus, urls: list[str]) -> list[Source]:
    pages = []
    for number, url in enumerate(urls[:MAX_DOCUMENT_FILES], 1):
        try:
            pages.append(await _recognise_content(bus, (await fetch(url)).content))
        except ShoutanError as error:
            if error.retryable:
                raise
            pages.append(Source("", [f"第 {number} 张图片没有读到：{error}"]))
    if len(urls) > MAX_DOCUMENT_FILES:
        pages.append(Source("", [f"文章有 {len(urls)} 张图片，只读了前 {MAX_DOCUMENT_FILES} 张。"]))
    return pages


async def _recognise_content(bus: Bus, content: bytes) -> Source:
    upload_id = uuid4()
    await bus.store_upload(upload_id, content)
    return await _recognise(bus, upload_id)


async def _recognise(bus: Bus, upload_id: UUID) -> Source:
    return Source((await ask(bus, RecogniseText(upload_id=upload_id), OCR_SECONDS)).text, [FROM_PICTURES])


def _joined(pages: list[Source]) -> Source:
    warnings = list(dict.fromkeys(warning for page in pages for warning in page.warnings))
    source = Source("\n".join(page.text for page in pages), warnings, pages[0].posted)
    if not source.text.strip():
        raise InvalidInput("没有读到任何文字。请粘贴正文，或上传清晰的截图。")
    return source
