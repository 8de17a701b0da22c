"""Black ink on white paper, whatever the light was."""

import cv2
import numpy as np

from shoutan_ocr.geometry import Array, runs

INK = 165  # In a cleaned image, print is darker than this.


def clean(grey: Array) -> Array:
    """Divide by the paper's own brightness, which takes out shadows and coloured backgrounds."""
    grey = _dark_on_light(grey)
    smooth = cv2.GaussianBlur(grey, (0, 0), 1.5)
    reach = max(min(grey.shape) // 40, 25) | 1  # Wider than any stroke.
    paper = cv2.blur(cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)), (3, 3))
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


def _dark_on_light(grey: Array) -> Array:
    """Invert a screenshot's dark bands: a coloured header, or the whole of it in dark mode."""
    sample = grey[:, ::4]
    background = np.median(sample, axis=1).astype(np.int16)
    flat = (np.abs(sample - background[:, None]) <= 1).mean(axis=1) > 0.35
    grey = grey.copy()
    for top, bottom in runs(flat & (background < 160), gap=4):
        band, level = grey[top:bottom], np.median(background[top:bottom])
        if bottom - top >= 16 and (band > level + 60).mean() > (band < level - 30).mean():
            dark = np.flatnonzero(band.min(axis=0) < level + 30)
            band = band[:, dark[0] : dark[-1] + 1]
            band[:] = 255 - ((band - level) * 255 / (255 - level)).clip(0, 255)
    return grey
