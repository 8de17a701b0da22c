"""Finds the cells of ruled tables."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from shoutan_ocr.geometry import Array, Layout, Rect
from shoutan_ocr.rules import Rule, find_strokes, trace
from shoutan_ocr.sheet import Sheet

MIN_ROWS, MIN_COLUMNS = 2, 3


@dataclass(frozen=True)
class Ruling:
    tables: list[Layout]
    unruled: Array  # The sheet's image with its lines rubbed out.


def find_ruling(sheet: Sheet) -> Ruling:
    size = sheet.text_height
    level, upright = (
        find_strokes(sheet.image, size),
        cv2.transpose(find_strokes(cv2.transpose(sheet.image), size)),
    )
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(level | upright, np.ones((3, 3))))

    tables, unruled = [], sheet.image.copy()
    for label in range(1, count):
        left, top, width, height, _ = stats[label].tolist()
        if max(width, height) < 10 * size:
            continue  # Blurred words leave short strokes too.
        frame = Rect(left, top, left + width, top + height)
        own = frame.cut(labels) == label
        frame.cut(unruled)[own] = 255
        rows = _rules(frame.cut(level) & own, size)
        columns = _rules((frame.cut(upright) & own).T, size)
        if len(rows) > MIN_ROWS and len(columns) > MIN_COLUMNS:
            tables.append(_cells(rows, columns, frame))
    return Ruling(tables, unruled)


def _rules(mask: Array, size: float) -> list[Rule]:
    """A side that is open, or outside the picture, gets a rule where the crossing lines end."""
    depth, length = mask.shape
    rules = [rule for rule in trace(mask, 0.6 * size) if len(rule.seen) > 0.3 * length]
    if rules and np.nanmin(rules[0].offsets) > size:
        rules.insert(0, Rule(np.zeros(length)))
    if rules and np.nanmax(rules[-1].offsets) < depth - size:
        rules.append(Rule(np.full(length, depth)))
    return rules


def _cells(rows: list[Rule], columns: list[Rule], frame: Rect) -> Layout:
    xs = np.tile([np.nanmedian(column.offsets) for column in columns], (len(rows), 1))
    for _ in range(2):  # Where two curves cross.
        ys = np.array([row.at(steps) for row, steps in zip(rows, xs, strict=True)])
        xs = np.array([column.at(steps) for column, steps in zip(columns, ys.T, strict=True)]).T

    # A place belongs to the cell above it or to its left when no line parts them.
    owners: dict[tuple[int, int], tuple[int, int]] = {}
    parts: dict[tuple[int, int], list[Rect]] = {}
    for r, c in product(range(len(rows) - 1), range(len(columns) - 1)):
        if c and not columns[c].is_drawn(ys[r, c], ys[r + 1, c]):
            owners[r, c] = owners[r, c - 1]
        elif r and not rows[r].is_drawn(xs[r, c], xs[r, c + 1]):
            owners[r, c] = owners[r - 1, c]
        else:
            owners[r, c] = r, c
        left, right = xs[r : r + 2, c : c + 2].mean(axis=0) + frame.left
        top, bottom = ys[r : r + 2, c : c + 2].mean(axis=1) + frame.top
        parts.setdefault(owners[r, c], []).append(Rect(*map(round, (left, top, right, bottom))))
    return [
        [Rect.around(parts[r, c]) if (r, c) in parts else None for c in range(len(columns) - 1)]
        for r in range(len(rows) - 1)
    ]
