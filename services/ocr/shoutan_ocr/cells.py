"""Reads the print inside given rectangles."""

from typing import NamedTuple

import cv2
import numpy as np

from shoutan_ocr.cleaning import INK
from shoutan_ocr.decoding import Decoder, Line
from shoutan_ocr.engine import Engine
from shoutan_ocr.geometry import Array, Rect, runs

BLANK = 190  # A cell with nothing darker is empty. Grain must be darker still, as dark as ink.


class Print(NamedTuple):
    lines: list[str]
    confidence: float

    @classmethod
    def of(cls, lines: list[Line]) -> "Print":
        return cls([line.text for line in lines], min((line.confidence for line in lines), default=1))

    @property
    def text(self) -> str:
        return "".join(self.lines)


def read_cells(
    engine: Engine, image: Array, cells: list[Rect], size: float, decoder: Decoder, *, closely: bool = False
) -> dict[Rect, Print]:
    crops = {cell: _lines_in(cell.cut(image), size) for cell in cells}
    every_line = [line for lines in crops.values() for line in lines or ()]
    read = iter(engine.read(every_line, decoder, closely=closely))
    return {
        cell: Print([":"], 1) if lines is None else Print.of([next(read) for _ in lines])
        for cell, lines in crops.items()
    }


def _lines_in(cell: Array, size: float) -> list[Array] | None:
    """Each line of print. None for a lone colon."""
    if not cell.size:
        return []
    smooth = cv2.GaussianBlur(cell, (3, 3), 0)
    rim = max(round(0.15 * size), 1)  # Where a faded rule may be left.
    darkest = int(smooth[rim:-rim, rim:-rim].min(initial=255))
    if darkest > INK and darkest > BLANK - 5 * (255 - np.median(smooth)):
        return []
    ink = _without_specks(smooth < 0.4 * darkest + 0.6 * 255, size)
    bands = runs(ink.sum(axis=1) > 0)
    if not bands:
        return []
    if len(bands) == 2 and max(ink.any(axis=0).sum(), *(end - start for start, end in bands)) < 0.38 * size:
        return None  # The recogniser makes anything of two dots.
    # Blur joins the lines of a wrapped team. A title's large characters make a longer line than that.
    thin = 0.55 if 2 * size < np.ptp(np.flatnonzero(ink.any(axis=0))) < 6 * size else 0.25
    lines = _split(ink.sum(axis=1), bands[0][0], bands[-1][1], size, thin)
    return [_framed(cell, ink, top, bottom, size) for top, bottom in lines if ink[top:bottom].any()]


def _framed(cell: Array, ink: Array, top: int, bottom: int, size: float) -> Array:
    """One line, trimmed, at full contrast, in an even margin."""
    columns = np.flatnonzero(ink[top:bottom].any(axis=0))
    line = Rect(columns[0], top, columns[-1] + 1, bottom).grown(2, 2).cut(cell)
    height = max(bottom - top, 0.9 * size)
    above, beside = max(round((1.4 * height - len(line)) / 2), 0), round(0.12 * height)
    line = cv2.normalize(line, np.empty_like(line), 0, 255, cv2.NORM_MINMAX)
    return np.pad(line, ((above, above), (beside, beside)), constant_values=255)


def _split(profile: Array, top: int, bottom: int, size: float, thin: float) -> list[tuple[int, int]]:
    """Part wrapped lines where the ink is thinnest. `thin` is a share of its mean."""
    if bottom - top > 1.6 * size:
        margin = int(0.6 * size)
        cut = top + margin + int(profile[top + margin : bottom - margin].argmin())
        if profile[cut] <= thin * profile[top:bottom].mean():
            above, below = np.flatnonzero(profile[:cut])[-1] + 1, cut + np.flatnonzero(profile[cut:])[0]
            return [*_split(profile, top, above, size, thin), *_split(profile, below, bottom, size, thin)]
    return [(top, bottom)]


def _without_specks(ink: Array, size: float) -> Array:
    """Without dust, what is left of a rule along the cell's edge, and small marks far from the print."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    left, top, width, height, area = stats.T
    right, bottom = left + width, top + height
    at_side, at_end = (left <= 1) | (right >= ink.shape[1] - 1), (top <= 1) | (bottom >= len(ink) - 1)
    sliver = (at_side & (width < 0.15 * size)) | (at_end & (height < 0.15 * size))
    keep: Array = (area > 0.008 * size**2) & ~sliver
    keep[0] = False
    if (large := keep & (area > 0.03 * size**2)).any():
        reach = 1.1 * size  # Of a thin 一, only the far end may show.
        keep &= (right > left[large].min() - reach) & (left < right[large].max() + reach)
    return keep.take(labels.astype(np.intp))
