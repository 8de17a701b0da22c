"""Undoes the curl of paper, by sliding narrow strips of the page until their rows line up."""

from itertools import product

import cv2
import numpy as np

from shoutan_ocr.geometry import Array

STRIP = 2.5  # In text heights.


def find_sag(ink: Array, text_height: float) -> Array:
    """For each x, how far the rows have sunk at the top of the page and at its bottom."""
    height, width = ink.shape
    count = max(round(width / (STRIP * text_height)), 1)
    strips = cv2.resize(ink.astype(np.float32), (count, height), interpolation=cv2.INTER_AREA)
    fine, coarse = (cv2.GaussianBlur(strips, (1, 0), 0, sigmaY=s * text_height) for s in (0.1, 0.8))
    profiles = (fine - coarse).T
    start = int(np.abs(profiles).sum(axis=1).argmax())

    sag = np.zeros((count, 2))
    for order in (range(start + 1, count), range(start - 1, -1, -1)):
        rows, last = profiles[start], sag[start]
        for strip in order:
            last = sag[strip] = _best_fit(profiles[strip], rows, last, text_height)
            rows = 0.7 * rows + _lifted(profiles[strip], last)
    centres = (np.arange(count) + 0.5) * width / count
    smooth = cv2.blur(sag, (1, 3), borderType=cv2.BORDER_REPLICATE)
    return np.array([np.interp(np.arange(width), centres, ends) for ends in smooth.T], np.float32)


def uncurl(image: Array, sag: Array) -> Array:
    places: Array = np.indices(image.shape, np.float32)
    ys, xs = places
    ys *= 1 + (sag[1] - sag[0]) / len(image)
    ys += sag[0]
    return np.asarray(cv2.remap(image, xs, ys, cv2.INTER_CUBIC, borderValue=(255,)))


def _best_fit(profile: Array, rows: Array, last: Array, text_height: float) -> Array:
    """Less than half a row from the last strip's, so that no row can be matched to its neighbour."""
    steps = np.linspace(-0.39, 0.39, 7) * text_height
    best = max((last + step for step in product(steps, steps)), key=lambda sag: _lifted(profile, sag) @ rows)
    alike = _lifted(profile, best) @ rows > 0.3 * np.linalg.norm(profile) * np.linalg.norm(rows)
    return best if alike else last


def _lifted(profile: Array, sag: Array) -> Array:
    steps = np.linspace(sag[0], len(profile) - 1 + sag[1], len(profile))
    return profile.take(steps.round().astype(int), mode="clip")
