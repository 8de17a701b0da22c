"""RapidOCR's two networks: one finds text, the other reads a line of it.

Its own pipeline pads every line to 320 px and gives a line's mean confidence. Here a line costs only its
own width, and is as doubtful as its worst character.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import cv2
import numpy as np
from pydantic import Field

from shoutan_common.messages.ocr import SURE
from shoutan_common.settings import EnvironmentSettings
from shoutan_ocr.decoding import CHINESE, NUMERALS, Decoder, Line, Odds
from shoutan_ocr.geometry import Array, Rect, resized

LINE_HEIGHT = 48  # What the recogniser was trained on.
MAX_LINE_WIDTH = 3_200
SQUEEZED, STRETCHED = 0.7, 1.25  # A line's time goes by its width.
NARROW_REACH, WIDE_REACH = 18, 26  # How many pixels a character spans either side of where it was read.
# The detector's memory grows with its input, so it is given overlapping bands.
DETECTED_PIXELS, MAX_DETECTED_WIDTH, OVERLAP = 640_000, 2_000, 48


class OcrSettings(EnvironmentSettings):
    ocr_threads: int = Field(default=2, ge=1, le=32)


class Engine:
    def __init__(self, threads: int) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when onnxruntime is imported.
        from rapidocr import RapidOCR

        cv2.setNumThreads(threads)
        models: Any = RapidOCR(
            params={
                "Global.log_level": "error",
                "Det.limit_type": "max",
                "Det.limit_side_len": 4_096,
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
                "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            }
        )
        self._detect = models._load_det_model()
        self._recogniser = models._load_rec_model().session
        self._alphabet = ["", *self._recogniser.get_character_list(), " "]
        self._pool = ThreadPoolExecutor(threads)

    def find_text(self, image: Array, scale: float) -> list[Rect]:
        """The boxes of text, looked for at `scale` times the image's size."""
        scale = min(scale, MAX_DETECTED_WIDTH / image.shape[1])
        small = resized(image, scale)
        band, found = min(DETECTED_PIXELS // small.shape[1], 2_000), []
        for top in range(0, len(small), band):
            start = max(top - OVERLAP, 0)
            boxes = self._detect(
                cv2.cvtColor(_padded(small[start : top + band + OVERLAP]), cv2.COLOR_GRAY2BGR)
            ).boxes
            for box in () if boxes is None else boxes + np.array([0, start]):
                if top <= Rect.holding(box).y < top + band:
                    found.append(Rect.holding(box / scale))
        return found

    def read(self, lines: Sequence[Array], decoder: Decoder, *, closely: bool = False) -> list[Line]:
        read = self._read_closely if closely else self._read_quickly
        return list(self._pool.map(partial(read, decoder=decoder), lines))

    def _read_quickly(self, image: Array, decoder: Decoder) -> Line:
        """A phrase, such as a team, reads as well when squeezed. Digits would run together."""
        if 2.7 < image.shape[1] / len(image) < 9:
            line = self._recognise(_fitted(image, SQUEEZED), SQUEEZED, decoder)
            if line.confidence >= SURE and len(line.text) > 3 and CHINESE.fullmatch(line.text):
                return line
        return self._recognise(_fitted(image, 1), 1, decoder)

    def _read_closely(self, image: Array, decoder: Decoder) -> Line:
        """Wider, without its grain, and lighter, which opens the characters that blur has filled in."""
        softened = cv2.GaussianBlur(_fitted(image, STRETCHED), (0, 0), 1.3) ** 0.7
        return self._recognise(softened, STRETCHED, decoder)

    def _recognise(self, pixels: Array, stretch: float, decoder: Decoder) -> Line:
        odds = Odds.of(self._recogniser(np.tile(2 * pixels - 1, (1, 3, 1, 1)))[0], self._alphabet)
        line = decoder(odds)
        if _has_unread_print(pixels, stretch, odds.path):
            return line._replace(confidence=min(line.confidence, 0.5))
        return line


@cache
def load_engine() -> Engine:
    return Engine(OcrSettings.load().ocr_threads)


def _fitted(line: Array, stretch: float) -> Array:
    """As high as the recogniser takes it, and from 0 for black to 1 for white."""
    width = min(max(round(stretch * line.shape[1] * LINE_HEIGHT / len(line) / 8) * 8, 16), MAX_LINE_WIDTH)
    method = cv2.INTER_AREA if len(line) > LINE_HEIGHT else cv2.INTER_CUBIC
    return cv2.resize(line, (width, LINE_HEIGHT), interpolation=method).astype(np.float32) / 255


def _has_unread_print(pixels: Array, stretch: float, path: list[str]) -> bool:
    """The recogniser skips a blotted character without losing any confidence."""
    unread = (pixels < 0.65).sum(axis=0) > 3
    for row, character in enumerate(path):
        if character.strip():
            middle, reach = (
                8 * row + 4,
                round(stretch * (NARROW_REACH if character in NUMERALS else WIDE_REACH)),
            )
            unread[max(middle - reach, 0) : middle + reach] = False
    return bool(unread.sum() > 5 * stretch)


def _padded(image: Array) -> Array:
    """The detector takes multiples of 32 px."""
    return np.pad(image, [(0, -side % 32) for side in image.shape], constant_values=255)
