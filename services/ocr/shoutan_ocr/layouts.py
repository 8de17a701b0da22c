"""The ways to lay a sheet out as cells, and the signs that one is wrong."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from shoutan_ocr.cells import Print
from shoutan_ocr.geometry import Layout, Rect
from shoutan_ocr.placing import find_words, into_lines, place
from shoutan_ocr.ruled import Ruling
from shoutan_ocr.sheet import Sheet

MIN_PROSE_LINES = 6  # Prose is passed on a line to a row, since it may be an event's regulations.


def layouts(sheet: Sheet, ruling: Ruling) -> Iterator[Layout]:
    """From the one that trusts the printed lines most to the one that needs none."""
    words = find_words(sheet, ruling.unruled)
    yield _with_titles(sheet, ruling.tables, words)
    yield place(words, sheet.text_height, ruling.dividers)
    yield place(words, sheet.text_height)
    if len(lines := into_lines(words, sheet.text_height)) >= MIN_PROSE_LINES:
        yield [[Rect.around(line).grown(3, 3)] for line in lines]


def _with_titles(sheet: Sheet, tables: list[Layout], words: list[Rect]) -> Layout:
    """The tables in order, and the lines around them. Empty if rows stand outside the ruling."""
    if not tables:
        return []
    size = sheet.text_height
    frames = [Rect.around(cell for row in table for cell in row if cell) for table in tables]
    outside = [word for word in words if not any(frame.contains(word) for frame in frames)]
    blocks = list(zip(frames, tables, strict=True))
    if any(_lost_a_column(frame, table, words, outside, size) for frame, table in blocks):
        return []
    for line in into_lines(outside, size):
        if len(line) > max(0.7 * len(tables[0][0]), 4) and max(word.width for word in line) < 8 * size:
            return []
        if any(box.contains(word) for word in line for box in sheet.text):
            blocks.append((whole := Rect.around(line).grown(3, 3), [[whole]]))
    return [row for _, rows in sorted(blocks, key=lambda block: block[0].top) for row in rows]


def _lost_a_column(frame: Rect, table: Layout, words: list[Rect], outside: list[Rect], size: float) -> bool:
    """Words stand beside most rows, or far apart within most cells of one column."""
    if 2 * sum(frame.grown(10 * size, 0).contains(word) for word in outside) > len(table):
        return True
    centres = np.array([(word.x, word.y) for word in words]).reshape(-1, 2)

    def words_in(cell: Rect) -> list[Rect]:
        inside = ((centres >= cell[:2]) & (centres < cell[2:])).all(axis=1)
        return sorted(words[index] for index in np.flatnonzero(inside))

    for column in zip(*table[-12:], strict=True):
        cells = (words_in(cell) for cell in column if cell)
        parted = sum(any(b.left - a.right > 0.9 * size for a, b in pairwise(cell)) for cell in cells)
        if parted > 0.7 * len(column):
            return True
    return False


def lost_a_rule(layout: Layout, prints: dict[Rect, Print]) -> bool:
    """Numbers do not wrap, so a row with two of them above or below other lines is two rows."""
    for row in layout:
        wrapped = (prints[cell].lines for cell in row if cell and len(prints[cell].lines) > 1)
        if sum(line.isdigit() for lines in wrapped for line in lines) > 1:
            return True
    return False
