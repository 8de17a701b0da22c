"""Finds the cells of ruled tables."""

from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np

from shoutan_ocr.cleaning import ink_of
from shoutan_ocr.geometry import Array, Layout, Rect, patches
from shoutan_ocr.rules import Rule, find_strokes, trace
from shoutan_ocr.sheet import Sheet

MIN_ROWS, MIN_COLUMNS = 2, 3

Place = tuple[int, ...]  # Row and column.


@dataclass(frozen=True)
class Ruling:
    tables: list[Layout]
    dividers: list[float]  # The height of every level line, in a table or not, from the top.
    unruled: Array  # The sheet's image with its lines rubbed out.


def find_ruling(sheet: Sheet) -> Ruling:
    size = sheet.text_height
    level = find_strokes(sheet.image, size)
    upright = cv2.transpose(find_strokes(cv2.transpose(sheet.image), size))
    reach = np.ones((int(0.25 * size) | 3,) * 2, np.uint8)  # Joins the two lines of a double border.

    tables, dividers, unruled = [], [], sheet.image.copy()
    for frame, own in patches(cv2.dilate(level | upright, reach)):
        if max(frame.width, frame.height) < 10 * size:
            continue  # Blurred words leave short strokes too.
        paper = frame.cut(unruled)
        rows = _take_rules(frame.cut(level) & own, paper, size)
        columns = _take_rules((frame.cut(upright) & own).T, paper.T, size)
        if frame.width > 10 * size:
            dividers += [frame.top + float(np.nanmedian(row.offsets)) for row in rows]
        rows, columns = _with_sides(rows, frame.height, size), _with_sides(columns, frame.width, size)
        if len(rows) > MIN_ROWS and len(columns) > MIN_COLUMNS:
            cells = _cells(rows, columns, ink_of(paper), size)
            tables.append([[cell and cell.shifted(frame.left, frame.top) for cell in row] for row in cells])
    return Ruling(tables, sorted(dividers), unruled)


def _take_rules(strokes: Array, paper: Array, size: float) -> list[Rule]:
    """Find the rules and rub them out. Other strokes belong to words that touch a rule."""
    strokes = np.ascontiguousarray(strokes)
    length = strokes.shape[1]
    rules = [rule for rule in trace(strokes, 0.6 * size) if len(rule.seen) > 0.45 * length]
    near, steps = np.zeros_like(strokes), np.arange(0, length + 8, 8)
    curves = [np.column_stack([steps, rule.at(steps)]).astype(np.int32) for rule in rules]
    cv2.polylines(near, curves, False, (1,), int(0.55 * size))
    paper[cv2.dilate(cv2.bitwise_and(strokes, near), np.ones((3, 3), np.uint8)) > 0] = 255
    return rules


def _with_sides(rules: list[Rule], depth: int, size: float) -> list[Rule]:
    """A side that is open, or outside the picture, gets a rule where the crossing lines end."""
    if rules and np.nanmin(rules[0].offsets) > size:
        rules = [Rule(np.zeros_like(rules[0].offsets)), *rules]
    if rules and np.nanmax(rules[-1].offsets) < depth - size:
        rules = [*rules, Rule(np.full_like(rules[0].offsets, depth))]
    return rules


def _cells(rows: list[Rule], columns: list[Rule], ink: Array, size: float) -> Layout:
    xs = np.tile([np.nanmedian(column.offsets) for column in columns], (len(rows), 1))
    for _ in range(2):  # Where two curves cross.
        ys = np.array([row.at(steps) for row, steps in zip(rows, xs, strict=True)])
        xs = np.array([column.at(steps) for column, steps in zip(columns, ys.T, strict=True)]).T

    across, down = xs[:-1] + xs[1:], ys[:, :-1] + ys[:, 1:]
    edges = np.stack([across[:, :-1], down[:-1], across[:, 1:], down[1:]])
    places: dict[Place, Rect] = {
        (r, c): Rect(*(edges[:, r, c] / 2).astype(int).tolist()) for r, c in np.ndindex(edges.shape[1:])
    }
    parts: dict[Place, list[Rect]] = {}
    for place, owner in _owners(places, rows, columns, ink, size).items():
        parts.setdefault(owner, []).append(places[place])
    return [
        [Rect.around(parts[r, c]) if (r, c) in parts else None for c in range(len(columns) - 1)]
        for r in range(len(rows) - 1)
    ]


def _owners(
    places: dict[Place, Rect], rows: list[Rule], columns: list[Rule], ink: Array, size: float
) -> dict[Place, Place]:
    """A missing line may only have faded, so cells are merged where print runs across it, or in a heading."""
    open_left = {(r, c) for (r, c), at in places.items() if c and not columns[c].is_drawn(at.top, at.bottom)}
    gaps = Counter(r for r, _ in open_left)
    filled = Counter(r for (r, _), at in places.items() if at.grown(-0.3 * size, -0.3 * size).cut(ink).any())
    titles = {r for r, count in gaps.items() if count == len(columns) - 2}
    upper_headers = {r for r in range(3) if gaps[r] >= 0.4 * len(columns) and filled[r] < 0.7 * len(columns)}
    joined_above = {
        (r, c)
        for (r, c), at in places.items()
        if r
        and not rows[r].is_drawn(at.left, at.right)
        and at._replace(bottom=at.top).grown(-0.2 * size, 0.1 * size).cut(ink).any()
    }
    tall = joined_above | {(r - 1, c) for r, c in joined_above}

    owners: dict[Place, Place] = {}
    for (r, c), at in places.items():
        border = at._replace(right=at.left).grown(0.15 * size, -0.2 * size)
        crossed = all(border.shifted(round(step * size), 0).cut(ink).any() for step in (-0.3, 0, 0.3))
        in_heading = r in titles | upper_headers and not tall & {(r, c), (r, c - 1)}
        if (r, c) in open_left and (crossed or in_heading):
            owners[r, c] = owners[r, c - 1]
        else:
            owners[r, c] = owners[r - 1, c] if (r, c) in joined_above else (r, c)
    return owners
