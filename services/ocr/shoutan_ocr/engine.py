"""RapidOCR's two networks: one finds text, the other reads a line of it.

Its own pipeline pads every line to 320 px and gives a line's mean confidence. Here a line costs only its
own width, and is as doubtful as its worst character.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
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
BATCH_WIDTH = 512  # Of all its lines together. More is no faster.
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
        if closely:
            return self._recognise(
                [_softened(_fitted(line, STRETCHED)) for line in lines], STRETCHED, decoder
            )

        def read_some(indices: list[int], stretch: float) -> dict[int, Line]:
            fitted = [_fitted(lines[index], stretch) for index in indices]
            return dict(zip(indices, self._recognise(fitted, stretch, decoder), strict=True))

        # A phrase, such as a team, reads as well when squeezed. Digits would run together.
        long = [index for index, line in enumerate(lines) if 2.7 < line.shape[1] / len(line) < 9]
        read = {index: line for index, line in read_some(long, SQUEEZED).items() if _is_phrase(line)}
        read |= read_some([index for index in range(len(lines)) if index not in read], 1)
        return [read[index] for index in range(len(lines))]

    def _recognise(self, lines: list[Array], stretch: float, decoder: Decoder) -> list[Line]:
        def recognise(batch: list[int]) -> dict[int, Line]:
            pixels = np.stack([lines[index] for index in batch])[:, None]
            tables = self._recogniser(np.repeat(2 * pixels - 1, 3, axis=1))
            return {
                index: _decoded(lines[index], stretch, Odds.of(table, self._alphabet), decoder)
                for index, table in zip(batch, tables, strict=True)
            }

        batches = self._pool.map(recognise, _batches(lines))
        read = {index: line for batch in batches for index, line in batch.items()}
        return [read[index] for index in range(len(lines))]


@cache
def load_engine() -> Engine:
    return Engine(OcrSettings.load().ocr_threads)


def _fitted(line: Array, stretch: float) -> Array:
    """As high as the recogniser takes it, and from 0 for black to 1 for white."""
    width = min(max(round(stretch * line.shape[1] * LINE_HEIGHT / len(line) / 8) * 8, 16), MAX_LINE_WIDTH)
    method = cv2.INTER_AREA if len(line) > LINE_HEIGHT else cv2.INTER_CUBIC
    return cv2.resize(line, (width, LINE_HEIGHT), interpolation=method).astype(np.float32) / 255


def _softened(pixels: Array) -> Array:
    """Without its grain, and lighter, which opens the characters that blur has filled in."""
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), 1.3) ** 0.7)


def _batches(lines: list[Array]) -> Iterator[list[int]]:
    """The indices of lines of one width, which need no padding to be read together."""
    for width in sorted({line.shape[1] for line in lines}, reverse=True):
        alike = [index for index, line in enumerate(lines) if line.shape[1] == width]
        count = max(BATCH_WIDTH // width, 1)
        yield from (alike[start : start + count] for start in range(0, len(alike), count))


def _is_phrase(line: Line) -> bool:
    return line.confidence >= SURE and len(line.text) > 3 and bool(CHINESE.fullmatch(line.text))


def _decoded(pixels: Array, stretch: float, odds: Odds, decoder: Decoder) -> Line:
    line = decoder(odds)
    if _has_unread_print(pixels, stretch, odds.path):
        return line._replace(confidence=min(line.confidence, 0.5))
    return line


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
