"""Reads the print inside given rectangles."""

from typing import NamedTuple

import cv2
import numpy as np

from shoutan_ocr.decoding import Line
from shoutan_ocr.engine import Engine
from shoutan_ocr.geometry import Array, Rect, runs

BLANK = 190  # A cell with nothing darker is empty.


class Print(NamedTuple):
    lines: list[Line]

    @property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)

    @property
    def confidence(self) -> float:
        return min((line.confidence for line in self.lines), default=1)


def read_cells(
    engine: Engine, image: Array, cells: list[Rect], size: float, *, heading: bool = False
) -> dict[Rect, Print]:
    crops = [_lines_in(cell.cut(image), size) for cell in cells]
    read = iter(engine.read([line for crop in crops for line in crop or ()], heading=heading))
    prints = (Print([Line(":", 1)] if crop is None else [next(read) for _ in crop]) for crop in crops)
    return dict(zip(cells, prints, strict=True))


def _lines_in(cell: Array, size: float) -> list[Array] | None:
    """Each line of print, trimmed, at full contrast, in an even margin. None for a lone colon."""
    if not cell.size:
        return []
    smooth = cv2.GaussianBlur(cell, (3, 3), 0)
    darkest = int(smooth.min())
    if darkest > BLANK:
        return []
    ink = _without_specks(smooth < 0.4 * darkest + 0.6 * 255, size)
    bands = runs(ink.sum(axis=1) > 0)
    if not bands:
        return []
    if len(bands) == 2 and max(ink.any(axis=0).sum(), *(end - start for start, end in bands)) < 0.38 * size:
        return None  # The recogniser makes anything of two dots.
    top, bottom = bands[0][0], bands[-1][1]
    lines = []
    for start, end in _split(ink.sum(axis=1), top, bottom, size):
        columns = np.flatnonzero(ink[start:end].any(axis=0))
        if columns.size:
            line = Rect(columns[0], start, columns[-1] + 1, end).grown(2, 2).cut(cell)
            height = max(end - start, 0.9 * size)
            above, beside = max(round((1.4 * height - len(line)) / 2), 0), round(0.12 * height)
            line = cv2.normalize(line, np.empty_like(line), 0, 255, cv2.NORM_MINMAX)
            lines.append(np.pad(line, ((above, above), (beside, beside)), constant_values=255))
    return lines


def _split(profile: Array, top: int, bottom: int, size: float) -> list[tuple[int, int]]:
    """Part wrapped lines where the ink is thinnest. A title's large characters have no such place."""
    if bottom - top > 1.6 * size:
        margin = int(0.6 * size)
        cut = top + margin + int(profile[top + margin : bottom - margin].argmin())
        if profile[cut] <= 0.25 * profile[top:bottom].mean():
            above, below = np.flatnonzero(profile[:cut])[-1] + 1, cut + np.flatnonzero(profile[cut:])[0]
            return [*_split(profile, top, above, size), *_split(profile, below, bottom, size)]
    return [(top, bottom)]


def _without_specks(ink: Array, size: float) -> Array:
    """Dust, and what is left of a rule along the cell's edge."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    left, top, width, height, area = stats.T
    at_side = (left <= 1) | (left + width >= ink.shape[1] - 1)
    at_end = (top <= 1) | (top + height >= len(ink) - 1)
    sliver = (at_side & (width < 0.15 * size)) | (at_end & (height < 0.15 * size))
    keep: Array = (area > 0.008 * size**2) & ~sliver
    keep[0] = False
    return keep.take(labels.astype(np.intp))
