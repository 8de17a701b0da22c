"""Turns light print on a dark ground into dark print on a light one."""

from collections.abc import Iterator

import cv2
import numpy as np

from shoutan_ocr.geometry import Array, Rect, closed, opened, patches, resized

# Pixels of the picture at half size.
STROKE = 7  # Wider than any stroke, and lower than any row.
WORD = 81  # Wider than any heading, and higher than any header.
DARK = 0.62  # As a share of the paper's brightness.


def dark_on_light(grey: Array) -> Array:
    """Invert a screenshot in dark mode, and then any dark band, such as a coloured header."""
    half = resized(grey, 0.5)
    grey, half = (255 - grey, 255 - half) if _in_dark_mode(half) else (grey.copy(), half)
    unlettered = opened(half, STROKE, STROKE)
    paper = closed(unlettered, WORD, WORD)
    for box, band in _dark_bands(half, unlettered, paper):
        shades = (box.cut(half) / np.maximum(box.cut(paper), 1))[band]
        ground = float(np.median(shades))
        if ground < DARK and (shades > (ground + 1) / 2).mean() > 0.005:
            _invert(Rect(*(2 * edge for edge in box)).cut(grey), band, box.cut(paper), ground)
    return grey


def _in_dark_mode(grey: Array) -> bool:
    if np.median(grey[::4, ::4]) > 128:
        return False
    ground = cv2.medianBlur(grey, 31)
    lighter, darker = cv2.subtract(grey, ground) > 50, cv2.subtract(ground, grey) > 50
    return bool(lighter.sum() > 2 * darker.sum())


def _dark_bands(grey: Array, unlettered: Array, paper: Array) -> Iterator[tuple[Rect, Array]]:
    """Each band's box, and its mask within that. Unlike dense print, a band is solid between its words."""
    dark = cv2.convertScaleAbs(paper, alpha=DARK)
    solid = opened((closed(grey, 3, 3) < dark).view(np.uint8), STROKE, STROKE)
    for box, patch in patches(opened((unlettered < dark).view(np.uint8), 5, 5)):
        if max(box.width, box.height) > WORD and box.cut(solid)[patch].mean() > 0.15:
            # Print that touches the band is no part of it.
            spanned = cv2.dilate(_bridged(box.cut(solid) & patch, WORD), np.ones((STROKE, STROKE), np.uint8))
            yield box, _bridged(spanned & patch, 3 * STROKE) > 0


def _bridged(mask: Array, gap: int) -> Array:
    """Closed in a margin, or it would grow out to the edges of its box."""
    return closed(np.pad(mask, gap), gap, gap)[gap:-gap, gap:-gap]


def _invert(picture: Array, band: Array, paper: Array, ground: float) -> None:
    """The ground takes the paper's shade. The band's rim is left dark, to serve as its rules."""
    inside = cv2.erode(band.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=(0,))
    inside, paper = (cv2.resize(each, picture.shape[::-1]) for each in (inside, paper))
    inverse = (paper.astype(float) - picture) / (1 - ground)
    np.copyto(picture, inverse.clip(0, 255), "unsafe", where=inside > 0)
