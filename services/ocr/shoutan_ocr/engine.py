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

from shoutan_common.settings import EnvironmentSettings
from shoutan_ocr.decoding import Line, decode
from shoutan_ocr.geometry import Array, Rect

LINE_HEIGHT = 48  # What the recogniser was trained on.
MAX_LINE_WIDTH = 3_200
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

    def read(self, lines: Sequence[Array], *, heading: bool = False) -> list[Line]:
        return list(self._pool.map(partial(self._read_line, heading=heading), lines))

    def _read_line(self, image: Array, heading: bool) -> Line:
        width = min(max(round(image.shape[1] * LINE_HEIGHT / len(image) / 8) * 8, 16), MAX_LINE_WIDTH)
        method = cv2.INTER_AREA if len(image) > LINE_HEIGHT else cv2.INTER_CUBIC
        pixels = cv2.resize(image, (width, LINE_HEIGHT), interpolation=method).astype(np.float32) / 127.5 - 1
        odds = self._recogniser(np.tile(pixels, (1, 3, 1, 1)))[0]
        return decode(odds, self._alphabet, inked=(pixels < 0.3).sum(axis=0) > 3, heading=heading)


@cache
def load_engine() -> Engine:
    return Engine(OcrSettings.load().ocr_threads)


def resized(image: Array, scale: float) -> Array:
    size = max(round(image.shape[1] * scale), 1), max(round(len(image) * scale), 1)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _padded(image: Array) -> Array:
    """The detector takes multiples of 32 px."""
    return np.pad(image, [(0, -side % 32) for side in image.shape], constant_values=255)
