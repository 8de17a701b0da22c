"""RapidOCR's two networks: one finds text, the other reads a line of it.

Its own pipeline pads every line to 320 px and gives a line's mean confidence. Here a line costs only its
own width, and is as doubtful as its worst character.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np
from pydantic import Field

from shoutan_common.settings import EnvironmentSettings
from shoutan_ocr.geometry import Array, Rect
from shoutan_tournament.rules.spelling import simplified

LINE_HEIGHT = 48  # What the recogniser was trained on.
MAX_LINE_WIDTH = 3_200
TILE, TILE_OVERLAP = 1_280, 96  # The detector's memory grows with its input.

# With no word around it, a digit cannot be told from these.
LOOKALIKES = {"0": "OoО〇○。０", "1": "lI|丨１", ":": "：∶", "-": "—–－"}
TRADITIONAL = 0.1  # How much less likely 黃 is than 黄, before looking.
NUMERALS = set("0123456789:.-+[] ")


class OcrSettings(EnvironmentSettings):
    ocr_threads: int = Field(default=2, ge=1, le=32)


class Line(NamedTuple):
    text: str
    confidence: float


class Engine:
    def __init__(self, threads: int) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when onnxruntime is imported.
        from rapidocr import RapidOCR

        cv2.setNumThreads(1)
        models = RapidOCR(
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
        self._alphabet: list[str] = ["", *self._recogniser.get_character_list(), " "]
        self._lookalikes = {
            self._alphabet.index(digit): [self._alphabet.index(c) for c in alike if c in self._alphabet]
            for digit, alike in LOOKALIKES.items()
        }
        self._prior = np.array([TRADITIONAL if simplified(c) != c else 1 for c in self._alphabet], np.float32)
        self._pool = ThreadPoolExecutor(threads)

    def find_text(self, image: Array, scale: float) -> list[Rect]:
        """The boxes of text, looked for at `scale` times the image's size."""
        small = resized(image, scale)
        found = []
        for top in range(0, len(small), TILE):
            for left in range(0, small.shape[1], TILE):
                own = Rect(left, top, left + TILE, top + TILE)
                seen = own.grown(TILE_OVERLAP, TILE_OVERLAP)
                boxes = self._detect(cv2.cvtColor(_padded(seen.cut(small)), cv2.COLOR_GRAY2BGR)).boxes
                for box in () if boxes is None else boxes + np.maximum(seen[:2], 0):
                    if own.contains(Rect.holding(box)):
                        found.append(Rect.holding(box / scale))
        return found

    def read(self, lines: Sequence[Array]) -> list[Line]:
        return list(self._pool.map(self._read_line, lines))

    def _read_line(self, image: Array) -> Line:
        width = min(max(round(image.shape[1] * LINE_HEIGHT / len(image) / 8) * 8, 16), MAX_LINE_WIDTH)
        method = cv2.INTER_AREA if len(image) > LINE_HEIGHT else cv2.INTER_CUBIC
        pixels = cv2.resize(image, (width, LINE_HEIGHT), interpolation=method).astype(np.float32) / 127.5 - 1
        odds = self._recogniser(np.tile(pixels, (1, 3, 1, 1)))[0] * self._prior
        odds /= odds.sum(axis=1, keepdims=True)

        as_text = self._decode(odds)
        for digit, alike in self._lookalikes.items():
            odds[:, digit] += odds[:, alike].sum(axis=1)
            odds[:, alike] = 0
        as_number = self._decode(odds)
        return as_number if set(as_number.text) <= NUMERALS else as_text

    def _decode(self, odds: Array) -> Line:
        """`odds` has a row for each 8 px of the line, and a column for each character or none."""
        best = odds.argmax(axis=1).tolist()
        text, confidence = "", 1.0
        for index, frames in groupby(range(len(best)), key=best.__getitem__):
            text += self._alphabet[index]
            if self._alphabet[index].strip():
                confidence = min(confidence, odds[list(frames), index].max())
        # What is left over in any frame may be a character that was dropped.
        accounted = odds[:, sorted({0, len(self._alphabet) - 1, *best})].sum(axis=1).min()
        return Line(text.strip(), float(min(confidence, accounted)) if text.strip() else 0)


@cache
def load_engine() -> Engine:
    return Engine(OcrSettings.load().ocr_threads)


def resized(image: Array, scale: float) -> Array:
    size = max(round(image.shape[1] * scale), 1), max(round(len(image) * scale), 1)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _padded(image: Array) -> Array:
    """The detector takes multiples of 32 px."""
    return np.pad(image, [(0, -side % 32) for side in image.shape], constant_values=255)
