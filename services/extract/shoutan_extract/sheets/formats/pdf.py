"""PDFs that hold text. The pages become one grid, so that a table may run across them."""

import io
from itertools import pairwise
from operator import itemgetter
from statistics import median
from typing import Any

import pdfplumber
from pdfplumber.page import Page
from pdfplumber.utils.clustering import cluster_objects

from shoutan_common.errors import TooLarge
from shoutan_extract.sheets import limits
from shoutan_extract.sheets.formats import Rows, Unreadable

Word = dict[str, Any]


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
    except TooLarge:
        raise
    except Exception:  # A damaged file can raise anything from inside the parser.
        raise Unreadable("PDF 已损坏或设有密码") from None
    return rows or None


def _read_page(page: Page) -> Rows:
    """Ruled tables cell by cell, and every other line as a row of one cell, from top to bottom."""
    tables = [table for table in page.find_tables() if len(table.columns) > 2]

    def is_outside(item: dict[str, Any]) -> bool:
        x, y = (item["x0"] + item["x1"]) / 2, (item["top"] + item["bottom"]) / 2
        return not any(t.bbox[0] <= x <= t.bbox[2] and t.bbox[1] <= y <= t.bbox[3] for t in tables)

    parts = _read_lines(page.filter(is_outside).extract_words())
    for table in tables:
        parts.append((table.bbox[1], [[cell or "" for cell in row] for row in table.extract()]))
    return [row for _, rows in sorted(parts, key=itemgetter(0)) for row in rows]


def _read_lines(words: list[Word]) -> list[tuple[float, Rows]]:
    """A short line, nearer to a full one than rows are to each other, is a cell's text that wrapped."""
    lines = {line[0]["top"]: line for line in cluster_objects(words, "top", tolerance=2)}
    longest = max(map(len, lines.values()), default=0)
    full = [top for top, line in lines.items() if len(line) > max(2, longest / 3)]
    if len(full) > 2:
        reach = 0.9 * median(lower - upper for upper, lower in pairwise(full))
        for top in sorted(lines.keys() - set(full)):
            nearest = min(full, key=lambda other: abs(other - top))
            if abs(nearest - top) < min(reach, 1.6 * lines[top][0]["height"]):
                lines[nearest] += lines.pop(top)
    return [(top, [[_join(line)]]) for top, line in lines.items()]


def _join(words: list[Word]) -> str:
    """Words that stand over one another are one cell."""
    cells: list[list[Word]] = []
    for word in sorted(words, key=itemgetter("x0")):
        if not cells or word["x0"] >= max(other["x1"] for other in cells[-1]):
            cells.append([])
        cells[-1].append(word)
    return " ".join("".join(word["text"] for word in sorted(cell, key=itemgetter("top"))) for cell in cells)
