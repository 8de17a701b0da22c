"""Undoes the curl of paper, by sliding narrow strips of the page until their rows line up."""

from itertools import product

import cv2
import numpy as np

from shoutan_ocr.cleaning import ink_of
from shoutan_ocr.geometry import Array, closed, opened

STRIP = 2  # In text heights.
STIFFNESS = 0.05  # What it costs to depart from the expected curve, by one text height.
FAINT = 70  # A rule counts as no darker than this, so that a faint one counts as much.


def find_sag(image: Array, text_height: float) -> Array:
    """For each x, how far the rows have sunk at the top of the page and at its bottom."""
    width = image.shape[1]
    count = max(round(width / (STRIP * text_height)), 1)
    profiles = _profiles(image, count, text_height)
    start = int(np.abs(profiles).sum(axis=(1, 2)).argmax())

    sag = np.zeros((count, 2))
    for order in (range(start + 1, count), range(start - 1, -1, -1)):
        rows, last, drift = profiles[start], sag[start], np.zeros(2)
        for strip in order:
            sag[strip] = _best_fit(profiles[strip], rows, last + drift, text_height)
            last, drift = sag[strip], 0.5 * drift + 0.4 * (sag[strip] - last)
            rows = 0.7 * rows + _lifted(profiles[strip], last)
    sag -= (sag.max(axis=0) + sag.min(axis=0)) / 2  # So that the least is pushed off the page.
    centres = (np.arange(count) + 0.5) * width / count
    smooth = cv2.blur(sag, (1, 3), borderType=cv2.BORDER_REPLICATE)
    return np.array([np.interp(np.arange(width), centres, ends) for ends in smooth.T], np.float32)


def uncurl(image: Array, sag: Array) -> Array:
    places: Array = np.indices(image.shape, np.float32)
    ys, xs = places
    ys *= 1 + (sag[1] - sag[0]) / len(image)
    ys += sag[0]
    return np.asarray(cv2.remap(image, xs, ys, cv2.INTER_CUBIC, borderValue=(255,)))


def _profiles(image: Array, count: int, text_height: float) -> Array:
    """Words and rules apart, so that neither is matched to the other. Only rules cross an empty column."""
    darkness = np.minimum(255 - cv2.blur(image, (3, 3)), FAINT)
    ink = ink_of(image).view(np.uint8)
    words = cv2.dilate(opened(ink, 0.3 * text_height, 1), np.ones((3, 3), np.uint8))
    words = closed(words, 1, 0.5 * text_height)
    rules = opened(cv2.dilate(darkness * (1 - words), np.ones((3, 1), np.uint8)), 1, 1.2 * text_height)
    layers = _stripes(words, count, text_height, 0.8), _stripes(rules, count, text_height, 0.4) * (2 / FAINT)
    return np.stack(layers, axis=-1)


def _stripes(darkness: Array, count: int, text_height: float, broadest: float) -> Array:
    """For each strip, how much darker each of its rows is than those around it."""
    strips = cv2.resize(darkness.astype(np.float32), (count, len(darkness)), interpolation=cv2.INTER_AREA)
    fine, coarse = (cv2.GaussianBlur(strips, (1, 0), 0, sigmaY=s * text_height) for s in (0.1, broadest))
    return np.transpose(fine - coarse)


def _best_fit(profile: Array, rows: Array, expected: Array, text_height: float) -> Array:
    """Less than half a row from what is expected, so that no row can be matched to its neighbour."""

    def fit(step: tuple[float, float]) -> float:
        alike = np.vdot(_lifted(profile, expected + np.multiply(step, text_height)), rows) / scale
        return float(alike - STIFFNESS * np.hypot(*step))

    scale = (np.linalg.norm(profile) + 0.1 * np.linalg.norm(rows)) * np.linalg.norm(rows) + 1e-6
    steps = np.linspace(-0.39, 0.39, 7)
    return expected + np.multiply(max(product(steps, steps), key=fit), text_height)


def _lifted(profile: Array, sag: Array) -> Array:
    steps = np.linspace(sag[0], len(profile) - 1 + sag[1], len(profile))
    return profile.take(steps.round().astype(int), axis=0, mode="clip")
