"""Black ink on white paper, whatever the light was."""

import cv2
import numpy as np

from shoutan_ocr.geometry import Array, closed

INK = 165  # In a cleaned image, print is darker than this.


def clean(grey: Array) -> Array:
    """Divide by the paper's own brightness, which takes out shadows and coloured backgrounds."""
    smooth = cv2.GaussianBlur(grey, (0, 0), 1.5)
    reach = max(min(grey.shape) // 40, 25)  # Wider than any stroke.
    paper = cv2.blur(closed(smooth, reach, reach), (3, 3))
    # Where it is far darker than the paper, as on the wall, dividing would turn grain into ink.
    light = np.maximum(paper, int(0.65 * np.percentile(paper[::8, ::8], 95)) + 1)
    even = 255 - cv2.divide(cv2.subtract(paper, grey), light, scale=255)

    sample = even[::3, ::3]
    white, marks = float(np.median(sample)), sample[sample < 200]
    black = float(np.percentile(marks, 5)) if marks.size else 0
    levels = (np.arange(256) - black) * 255 / max(white - black, 60)
    return cv2.LUT(even, levels.clip(0, 255).astype(np.uint8))


def ink_of(image: Array) -> Array:
    """A mask of the print, without grain."""
    return np.asarray(cv2.GaussianBlur(image, (3, 3), 0) < INK)
