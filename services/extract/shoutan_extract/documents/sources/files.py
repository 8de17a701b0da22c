"""The running text of a file or a web page. A table's row becomes a line with tabs."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from shoutan_common.errors import InvalidInput, ShoutanError, TooLarge
from shoutan_common.pictures import is_picture
from shoutan_common.text import decode_text
from shoutan_extract.documents.sources.wechat import Article, read_article
from shoutan_extract.sheets import NoText, load_grids

MAX_PAGES = 40
MAX_UNPACKED_BYTES = 50 * 1024 * 1024
OLD_WORD = "WordDocument".encode("utf-16-le")
MARKUP = re.compile(r"<(?:!doctype html|html|body|table|div|p)[\s>]", re.IGNORECASE)


def read_content(content: bytes, name: str) -> Article:
    """`name` is the file's or the link. Raises `NoText` for what only OCR can read."""
    if is_picture(content):
        raise NoText("这是一张图片。")
    if content.startswith(b"{\\rtf") or (content.startswith(b"\xd0\xcf") and OLD_WORD in content):
        raise InvalidInput("不能读取旧版 Word（.doc、.wps、.rtf）文件，请另存为 .docx 或 PDF 后上传。")
    is_word = content.startswith(b"PK") and b"word/document" in content
    if is_word or b"%PDF-" in content[:1024]:
        try:
            return Article("\n".join(_word_lines(content)) if is_word else _pdf_text(content))
        except ShoutanError:
            raise
        except Exception as error:  # Both libraries pass on whatever their parsers raise.
            raise InvalidInput("文件已损坏或设了密码，无法打开。") from error
    if (text := decode_text(content)) is None:
        return Article("\n".join("\t".join(row) for grid in load_grids(content, name) for row in grid.rows))
    if MARKUP.search(text):
        return read_article(text, name) or _other_page(text)
    return Article(text)


def _other_page(html: str) -> Article:
    import trafilatura

    page: Any = trafilatura.bare_extraction(
        html, include_comments=False, favor_recall=True, with_metadata=True
    )
    if page is None:
        return Article("")
    lines = (re.sub(r"\s*\|\s*", "\t", line).strip() for line in page.text.splitlines())
    text = "\n".join(line for line in lines if line.strip("-\t"))
    return Article(text if (page.title or "") in text else f"{page.title}\n{text}")


def _word_lines(content: bytes) -> Iterator[str]:
    import docx
    from docx.table import Table

    if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
        raise TooLarge("Word 文件解压后超过 50 MB。")
    for block in docx.Document(BytesIO(content)).iter_inner_content():
        if isinstance(block, Table):
            for row in block.rows:  # A merged cell is listed once for each column that it spans.
                yield "\t".join(" ".join(cell.text.split()) for cell in dict.fromkeys(row.cells))
        else:
            yield block.text


def _pdf_text(content: bytes) -> str:
    import pdfplumber

    with pdfplumber.open(BytesIO(content)) as pdf:
        if len(pdf.pages) > MAX_PAGES:
            raise TooLarge(f"PDF 超过 {MAX_PAGES} 页，请只上传规程或名单所在的部分。")
        pages = [page.extract_text() for page in pdf.pages]
    if not any(page.strip() for page in pages):
        raise NoText("这份 PDF 是扫描件。")
    return "\n".join(pages)
