"""Pictures as arrays, and rectangles in them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, rects: Iterable["Rect"]) -> "Rect":
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def holding(cls, points: Array) -> "Rect":
        return cls(*(int(edge) for edge in (*points.min(axis=0), *points.max(axis=0))))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def corners(self) -> Array:
        left, top, right, bottom = self
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)

    def contains(self, other: "Rect") -> bool:
        """Whether the other's centre is inside."""
        return self.left <= other.x < self.right and self.top <= other.y < self.bottom

    def grown(self, across: float, down: float) -> "Rect":
        x, y = round(across), round(down)
        return Rect(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def shifted(self, x: int, y: int) -> "Rect":
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def cut(self, image: Array) -> Array:
        return image[max(self.top, 0) : max(self.bottom, 0), max(self.left, 0) : max(self.right, 0)]


# Rows of cells. None stands for a place that a merged cell covers.
Layout = list[list[Rect | None]]


def runs(flags: Array, gap: float = 0) -> list[tuple[int, int]]:
    """The start and end of each stretch of true values. Stretches no more than `gap` apart are one."""
    found: list[tuple[int, int]] = []
    for start, end in np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist():
        if found and start - found[-1][1] <= gap:
            start = found.pop()[0]
        found.append((start, end))
    return found


def patches(mask: Array) -> Iterator[tuple[Rect, Array]]:
    """Each connected part of a mask: its box, and its own pixels within that."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    for label, (left, top, width, height, _) in enumerate(stats[1:].tolist(), start=1):
        box = Rect(left, top, left + width, top + height)
        yield box, box.cut(labels) == label


def moved(points: Array, matrix: Array) -> Array:
    """Points after a perspective transform."""
    mapped: Array = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]


def resized(image: Array, scale: float) -> Array:
    size = max(round(image.shape[1] * scale), 1), max(round(len(image) * scale), 1)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def opened(image: Array, height: float, width: float) -> Array:
    """Without whatever is bright, or true, and too small to hold such a rectangle."""
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, np.ones((int(height) | 1, int(width) | 1), np.uint8))


def closed(image: Array, height: float, width: float) -> Array:
    """Without whatever is dark, or false, and too small to hold such a rectangle."""
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((int(height) | 1, int(width) | 1), np.uint8))
