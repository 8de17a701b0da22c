"""An upload's pages, one at a time."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.pictures import is_pdf, open_picture

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PAGES = 20
PDF_SIDE = 2_400  # The long side in pixels: A4 at about 200 dpi.


def open_pages(content: bytes) -> Iterator["Image"]:
    if is_pdf(content):
        yield from _pdf_pages(content)
    else:
        yield open_picture(content)


def _pdf_pages(content: bytes) -> Iterator["Image"]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            if len(document) > MAX_PAGES:
                raise TooLarge(f"扫描的 PDF 最多 {MAX_PAGES} 页，请拆开上传。")
            for page in document:
                yield page.render(scale=PDF_SIDE / max(page.get_size())).to_pil().convert("RGB")
    except pypdfium2.PdfiumError:
        raise InvalidInput("PDF 已损坏或设有密码，打不开。") from None
