"""Undoes tilt and perspective.

Rules and lines of text meet at a vanishing point. The right one is that from which the ink falls into the
sharpest stripes, so no edge of the paper and no ruled grid need be seen.
"""

from functools import partial
from itertools import product

import cv2
import numpy as np

from shoutan_ocr.cleaning import ink_of
from shoutan_ocr.geometry import Array, Rect, moved

MAX_SLOPE = 0.36  # 20 degrees.
MAX_CONVERGENCE = 0.3  # How much nearer one side may be than the middle, over the picture's length.
SAMPLE = 6_000
MARGIN = 32
SWAP = np.array([[0, 1, 0], [1, 0, 0], [0, 0, 1]], float)


def straighten(image: Array) -> tuple[Array, Array]:
    """The inked part with level rows and plumb columns, and the transform that made it."""
    found = cv2.findNonZero(ink_of(image).view(np.uint8))
    if found is None:
        return image, np.eye(3)
    ink = found.reshape(-1, 2)
    # A sliver of wall at the edge of the picture looks like a line, and always a straight one.
    inner = ink[((ink > MARGIN) & (ink < np.subtract(image.shape[::-1], MARGIN))).all(axis=1)]
    points = np.random.default_rng(0).choice(inner if len(inner) else ink, SAMPLE).astype(float)
    (x, y), size = points.mean(axis=0).round(), max(image.shape)

    matrix = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]])
    for _ in ("rows", "columns"):
        matrix = SWAP @ _levelling(moved(points, matrix), size) @ matrix

    inked = Rect.holding(moved(ink[:: len(ink) // 50_000 + 1].astype(float), matrix)).grown(MARGIN, MARGIN)
    matrix = np.array([[1, 0, -inked.left], [0, 1, -inked.top], [0, 0, 1]]) @ matrix
    shape = inked.width, inked.height
    return cv2.warpPerspective(image, matrix, shape, flags=cv2.INTER_CUBIC, borderValue=(255,)), matrix


def _levelling(points: Array, size: int) -> Array:
    x, y = points.T / size

    def sharpness(stripes: float, view: tuple[float, float]) -> float:
        slope, convergence = view
        heights = (y - slope * x) / (1 + convergence * x) * stripes
        counts = np.bincount((heights - heights.min()).astype(int))
        return float(np.square(np.convolve(counts, (1, -1))).sum())

    finest = size / 3
    slope = convergence = 0.0
    step = 0.012
    slopes, convergences = np.arange(-MAX_SLOPE, MAX_SLOPE, step), np.linspace(-1, 1, 11) * MAX_CONVERGENCE
    for stripes in (200, 350, finest, finest):
        slope, convergence = max(product(slopes, convergences), key=partial(sharpness, stripes))
        step /= 2
        slopes, convergences = slope + np.arange(-2, 3) * step, convergence + np.arange(-2, 3) * step * 5

    # Fine stripes show rules and small print. Large print with faint rules shows only in broad ones.
    if all(sharpness(n, (slope, convergence)) < 1.25 * sharpness(n, (0, 0)) for n in (finest, 200, 100)):
        return np.eye(3)  # It is straight already, and resampling would only blur it.
    return np.array([[1, 0, 0], [-slope, 1, 0], [convergence / size, 0, 1]])
