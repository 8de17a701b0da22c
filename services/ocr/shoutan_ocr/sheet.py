"""A page made ready to read: clean, straight and the right way up."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from PIL.Image import Image

from shoutan_common.messages.ocr import Box
from shoutan_ocr.cleaning import clean, ink_of
from shoutan_ocr.curl import find_sag, uncurl
from shoutan_ocr.decoding import as_cell
from shoutan_ocr.engine import Engine
from shoutan_ocr.geometry import Array, Rect, moved, patches, resized
from shoutan_ocr.glare import find_glare
from shoutan_ocr.perspective import straighten
from shoutan_ocr.polarity import dark_on_light

WORKING_SIDE, WORKING_PIXELS = 1_700, 12_000_000  # The most for the short side, and in all.
LONGEST_SIDE = 24_000  # OpenCV warps nothing past 32,767.
SMALLEST_SIDE = 1_400  # A picture whose long side is less is enlarged.
GLANCE_SIDE = 480  # The short side at which the detector first looks.
PROBES = 5


@dataclass(frozen=True)
class Sheet:
    image: Array
    text: list[Rect]  # Where a glance found text. It misses lone digits and joins close cells.
    from_picture: Array  # Maps fractions of the picture to pixels here, but for the curl.
    glare: Array  # A mask of the picture.
    text_height: float = 0
    sag: Array | None = None

    def mask(self, rects: list[Rect]) -> Array:
        mask = np.zeros(self.image.shape, bool)
        for rect in rects:
            rect.cut(mask)[:] = True
        return mask

    def place(self, rect: Rect) -> Box:
        corners = moved(rect.corners + self._sag_at(rect), np.linalg.inv(self.from_picture))
        corners = corners.clip(0, 1).round(4)
        return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())

    def turned(self) -> "Sheet":
        """By a quarter, anticlockwise."""
        turn = np.array([[0, 1, 0], [-1, 0, self.image.shape[1]], [0, 0, 1]])
        text = [Rect.holding(moved(box.corners, turn)) for box in self.text]
        return Sheet(np.ascontiguousarray(np.rot90(self.image)), text, turn @ self.from_picture, self.glare)

    def uncurled(self) -> "Sheet":
        sag = find_sag(self.image, self.text_height)
        if np.ptp(sag, axis=1).max() < 0.4 * self.text_height:
            return self
        flat = replace(self, image=uncurl(self.image, sag), sag=sag)
        return replace(flat, text=[Rect.holding(box.corners - flat._sag_at(box)) for box in self.text])

    def _sag_at(self, rect: Rect) -> tuple[float, float]:
        if self.sag is None:
            return 0, 0
        top, bottom = self.sag.take(int(rect.x), axis=1, mode="clip").tolist()
        return 0, top + (bottom - top) * rect.y / len(self.image)


def prepare(engine: Engine, picture: Image) -> Sheet:
    grey = np.asarray(picture.convert("L"))
    enlarged = max(SMALLEST_SIDE / max(grey.shape), 1)
    limits = (
        WORKING_SIDE / min(grey.shape),
        LONGEST_SIDE / max(grey.shape),
        (WORKING_PIXELS / grey.size) ** 0.5,
    )
    grey = resized(grey, min(enlarged, *limits))
    grey = dark_on_light(grey)
    image, matrix = straighten(clean(grey))
    glance = max(GLANCE_SIDE / min(image.shape), 0.25)
    text = engine.find_text(image, min(glance, 1))
    sheet = Sheet(image, text, matrix @ np.diag([grey.shape[1], len(grey), 1]), find_glare(grey))
    if not text:
        return sheet
    sheet = _right_way_up(engine, sheet)
    return replace(sheet, text_height=_text_height(sheet)).uncurled()


def _text_height(sheet: Sheet) -> float:
    """From the ink in a sample of the boxes, which are looser than their text."""
    boxes = sheet.text[:: len(sheet.text) // 80 + 1]
    crops = [ink_of(box.cut(sheet.image)) for box in boxes if box.cut(sheet.image).size]
    heights = [mark.height for crop in crops for mark, _ in patches(crop) if 4 < mark.height < len(crop)]
    return max(float(np.percentile(heights, 85)) if heights else 0, 8)


def _right_way_up(engine: Engine, sheet: Sheet) -> Sheet:
    """Words lie lengthwise, and read better one way than the others. A column of digits may look like one."""
    ways = [sheet, sheet.turned()]
    lengths = [sum(box.width for box in _words(way)) for way in ways]
    ways = [way for way, length in zip(ways, lengths, strict=True) if 3 * length >= max(lengths)]

    def legibility(choice: tuple[Sheet, int]) -> float:
        way, turns = choice
        words = _words(way)
        probes = [box.cut(way.image)[:, : 5 * box.height // 2] for box in words[:: len(words) // PROBES + 1]]
        lines = engine.read([np.rot90(probe, turns) for probe in probes], as_cell)
        return sum(len(line.text) * line.confidence for line in lines) / max(len(lines), 1)

    way, upside_down = max(product(ways, (0, 2)), key=legibility)
    return way.turned().turned() if upside_down else way


def _words(sheet: Sheet) -> list[Rect]:
    return [box for box in sheet.text if box.width > 1.5 * box.height > 0]
