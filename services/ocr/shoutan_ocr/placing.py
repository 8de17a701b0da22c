"""Makes rows and columns of text by its position alone."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from shoutan_ocr.cleaning import ink_of
from shoutan_ocr.geometry import Array, Layout, Rect, closed, patches, runs
from shoutan_ocr.sheet import Sheet

MIN_COLUMNS = 3


def find_words(sheet: Sheet, unruled: Array) -> list[Rect]:
    """Groups of ink among the detected text. The ink has the lone digits that the detector misses."""
    size = sheet.text_height
    ink = closed(ink_of(unruled).view(np.uint8), 0.3 * size, 0.6 * size)
    near = sheet.mask([box.grown(6 * size, 0.5 * size) for box in sheet.text])

    def is_word(mark: Rect) -> bool:
        is_rule = mark.height > 1.2 * size and mark.width < 0.4 * size
        return 0.45 * size < mark.height < 4 * size and not is_rule and near[int(mark.y), int(mark.x)]

    return [mark for mark, _ in patches(ink) if is_word(mark)]


def into_lines(words: list[Rect], size: float) -> list[list[Rect]]:
    """Follow each line from left to right, so that it may bend."""
    lines: list[list[Rect]] = []
    for word in sorted(words):
        line = min(lines, key=lambda line: abs(line[-1].y - word.y), default=None)
        if line and abs(line[-1].y - word.y) < 0.5 * max(size, min(word.height, line[-1].height)):
            line.append(word)
        else:
            lines.append([word])
    return sorted(lines, key=lambda line: line[len(line) // 2].y)


def place(words: list[Rect], size: float, dividers: Sequence[float] = ()) -> Layout:
    """Empty if the words do not stand in columns."""
    lines = _between_dividers(into_lines(words, size), dividers, size)
    counts = [len(line) for line in lines if len(line) >= MIN_COLUMNS]
    if len(counts) < 2:
        return []
    least = max(0.7 * float(np.median(counts)), MIN_COLUMNS)
    margin = np.median([min(line).right for line in lines if len(line) >= least])
    # A bye's row is half empty, but starts in the first column, as the half of a wrapped cell does not.
    full = [line for line in lines if len(line) >= (MIN_COLUMNS if min(line).left < margin else least)]
    rows = _with_tall_headings(_with_wrapped_words(lines, full, size), least, size)
    columns = _columns([row for row in rows if len(row) >= least], size)
    if len(columns) < MIN_COLUMNS:
        return []
    return [_row(line, columns) for line in rows]


def _between_dividers(lines: list[list[Rect]], dividers: Sequence[float], size: float) -> list[list[Rect]]:
    """Where level lines part the rows, all between two of them is one row, however its cells wrap."""
    rows: dict[float, list[Rect]] = {}
    for line in lines:
        band = bisect(dividers, y := line[len(line) // 2].y + 0.3 * size)
        if 0 < band < len(dividers) and dividers[band] - dividers[band - 1] < 9 * size:
            y = dividers[band]
        elif band == 0 < len(dividers) and len(line) > 2 * MIN_COLUMNS and dividers[0] - y < 3 * size:
            y = dividers[0]  # A header may have no line above it.
        rows.setdefault(y, []).extend(line)
    return [rows[y] for y in sorted(rows)]


def _columns(lines: list[list[Rect]], size: float) -> list[tuple[int, int]]:
    """The gaps that all rows leave. A line that bridges the gaps of most others is no row, but a title."""

    def covered(lines: list[list[Rect]], least: float) -> list[tuple[int, int]]:
        cover = np.zeros(max(word.right for line in lines for word in line))
        for word in (word for line in lines for word in line):
            cover[word.left : word.right] += 1
        return runs(cover > least, gap=0.3 * size)

    cores = covered(lines, 0.2 * len(lines))

    def bridges(word: Rect) -> bool:
        return sum(word.left < end and start < word.right for start, end in cores) > 1

    rows = [line for line in lines if not any(map(bridges, line))]
    return covered(rows, 0) if rows else []


def _with_wrapped_words(lines: list[list[Rect]], full: list[list[Rect]], size: float) -> list[list[Rect]]:
    """A cell of two lines stands a little above and below the rest of its row."""

    def distance(word: Rect, line: list[Rect]) -> float:
        return abs(min(line, key=lambda other: abs(other.x - word.x)).y - word.y)

    rows = [list(line) if line in full else [] for line in lines]
    for index, line in enumerate(lines):
        near = [i for i in range(max(index - 4, 0), min(index + 5, len(lines))) if lines[i] in full]
        for word in () if line in full else line:
            close = [i for i in near if distance(word, lines[i]) < 1.1 * size]
            rows[min(close, key=lambda i: distance(word, lines[i]), default=index)].append(word)
    return [row for row in rows if row]


def _with_tall_headings(rows: list[list[Rect]], least: float, size: float) -> list[list[Rect]]:
    """Headings that span both levels of a header, as 台号 does, stand on a line of their own between them."""
    index = next((index for index, row in enumerate(rows) if len(row) >= least), 0)
    if index < 2:
        return rows
    tall, lower = rows[index - 1 : index + 1]
    apart = not any(a.left < b.right and b.left < a.right for a in tall for b in lower)
    if apart and min(tall) < min(lower) and min(lower).y - min(tall).y < 2 * size:
        return [*rows[: index - 1], tall + lower, *rows[index + 1 :]]
    return rows


def _row(words: list[Rect], columns: list[tuple[int, int]]) -> list[Rect | None]:
    """A cell fills its column, empty or not, since faint print and a lone 一 are not found as words."""
    is_full = 2 * len(words) > len(columns)
    cells: list[list[Rect]] = [[] for _ in columns]
    for word in words:
        cells[np.argmin([max(start - word.x, word.x - end) for start, end in columns])].append(word)
    row: list[Rect | None] = []
    for cell, (start, end) in zip(cells, columns, strict=True):
        beside = min(words, key=lambda word: max(start - word.right, word.left - end))
        if cell:
            filled = cell[0]._replace(left=start, right=end) if is_full else cell[0]
            row.append(Rect.around([*cell, filled]).grown(3, 3))
        elif is_full and (beside.right <= start or end <= beside.left):
            row.append(Rect(start, beside.top, end, beside.bottom))
        else:
            row.append(None)
    return row
