"""PDFs that hold text. The pages become one grid, so that a table may run across them."""

import io
from operator import itemgetter
from typing import Any

import pdfplumber
from pdfminer.psexceptions import PSException
from pdfplumber.page import Page
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from shoutan_extract.sheets import limits
from shoutan_extract.sheets.formats import Rows, Unreadable


def read_pdf(content: bytes) -> Rows | None:
    """None if a page is a scan."""
    rows: Rows = []
    try:
        with pdfplumber.open(io.BytesIO(content)) as document:
            limits.check(len(document.pages), limits.PAGES, "页")
            for page in document.pages:
                # A scanner app may stamp a line of text on its picture.
                if page.images and len(page.chars) < 30:
                    return None
                rows += _read_page(page.dedupe_chars())  # Some printers make bold by printing twice.
                page.close()
    except (PdfminerException, MalformedPDFException, PSException):
        raise Unreadable("PDF 已损坏或设有密码") from None
    return rows or None


def _read_page(page: Page) -> Rows:
    """Ruled tables cell by cell, and every other line as a row of one cell, from top to bottom."""
    tables = [table for table in page.find_tables() if len(table.columns) > 2]

    def is_outside(item: dict[str, Any]) -> bool:
        x, y = (item["x0"] + item["x1"]) / 2, (item["top"] + item["bottom"]) / 2
        return not any(t.bbox[0] <= x <= t.bbox[2] and t.bbox[1] <= y <= t.bbox[3] for t in tables)

    parts = [(line["top"], [[line["text"]]]) for line in page.filter(is_outside).extract_text_lines()]
    for table in tables:
        parts.append((table.bbox[1], [[cell or "" for cell in row] for row in table.extract()]))
    return [row for _, rows in sorted(parts, key=itemgetter(0)) for row in rows]
