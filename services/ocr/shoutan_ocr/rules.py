"""Traces a table's printed lines. They are curves, since paper curls, and may be broken."""

from dataclasses import dataclass

import cv2
import numpy as np

from shoutan_ocr.geometry import Array, opened, patches

FAINTEST = 16  # Grey levels below the paper. A spreadsheet's own grid is about 40.
MAX_GRAIN = 12  # What seems more is a page dense with print.


@dataclass
class Rule:
    """A line that runs along the rows of a mask. For an upright line the mask is transposed."""

    offsets: Array  # For each step along it, how far across it lies; NaN where it was not seen.

    @property
    def seen(self) -> Array:
        return np.flatnonzero(~np.isnan(self.offsets))

    def at(self, steps: Array | float) -> Array:
        seen = self.seen
        return np.asarray(np.interp(steps, seen, self.offsets[seen]))

    def is_drawn(self, start: float, end: float) -> bool:
        stretch = self.offsets[max(int(start), 0) : int(end) + 1]
        return bool(np.count_nonzero(~np.isnan(stretch)) > 0.3 * len(stretch))


def find_strokes(image: Array, text_height: float) -> Array:
    """A mask of the level strokes that are too long to be part of a character."""
    smooth = cv2.blur(image, (5, 1))
    grain = min(255 - float(np.percentile(smooth[::4, ::4], 35)), MAX_GRAIN)
    length, thickness = int(2 * text_height) | 1, max(int(0.4 * text_height), 7) | 1
    ridges = cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, np.ones((thickness, 1), np.uint8))
    ridges = cv2.dilate(ridges, np.ones((length // 30 + 1, 1), np.uint8))  # So that a line may slant.
    # A ridge vanishes where another line crosses it, but there it is dark.
    found = (ridges > FAINTEST + 2 * grain) | (image < 255 - 2 * (FAINTEST + 2 * grain))
    strokes = opened(found.view(np.uint8), 1, length)
    # Bold words in a low row leave blots, which would join the rules above and below them.
    return cv2.morphologyEx(strokes, cv2.MORPH_TOPHAT, np.ones((thickness + length // 8, 1), np.uint8))


def trace(mask: Array, tolerance: float) -> list[Rule]:
    """Join a mask's pieces into rules, from top to bottom."""
    rules: list[Rule] = []
    for box, piece in sorted(patches(mask), key=lambda patch: -patch[0].width):
        steps = np.arange(box.left, box.right)
        offsets = box.top + np.arange(box.height) @ piece / piece.sum(axis=0)
        middle, offset = int(box.x), np.median(offsets)
        rule = min(rules, key=lambda rule: abs(float(rule.at(middle) - offset)), default=None)
        if rule is None or np.median(np.abs(rule.at(steps) - offsets)) > tolerance:
            rules.append(rule := Rule(np.full(mask.shape[1], np.nan)))
        rule.offsets[steps] = np.where(np.isnan(rule.offsets[steps]), offsets, rule.offsets[steps])
    return sorted(rules, key=lambda rule: float(np.nanmedian(rule.offsets)))
