"""Finds glare, which wipes out print and leaves no trace for the recogniser to doubt."""

import numpy as np

from shoutan_common.messages.ocr import Box
from shoutan_ocr.geometry import Array, Rect, opened

WHITE = 250
MOST = 0.1  # With more of it white, the picture is a screenshot or a scan, and white is its paper.


def find_glare(grey: Array) -> Array:
    """A mask of the patches that are burnt out, at a quarter of the picture's size."""
    white = grey[::4, ::4] >= WHITE
    return np.zeros_like(white) if white.mean() > MOST else opened(white.view(np.uint8), 3, 3) > 0


def is_dazzled(glare: Array, box: Box) -> bool:
    height, width = glare.shape
    return bool(Rect.holding(np.reshape(box, (2, 2)) * (width, height)).cut(glare).any())
