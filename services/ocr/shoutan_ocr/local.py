"""The local engine: from an upload's bytes to a grid or to running text, with no server and no network."""

from PIL.Image import Image

from shoutan_common.errors import TooLarge
from shoutan_common.messages.ocr import Cell, Reading
from shoutan_ocr import NoTableSeen
from shoutan_ocr.cells import read_cells
from shoutan_ocr.decoding import as_cell, as_prose
from shoutan_ocr.engine import Engine, load_engine
from shoutan_ocr.geometry import Layout, Rect
from shoutan_ocr.glare import is_dazzled
from shoutan_ocr.layouts import layouts, lost_a_rule
from shoutan_ocr.pages import open_pages
from shoutan_ocr.placing import into_lines
from shoutan_ocr.ruled import find_ruling
from shoutan_ocr.second_look import look_again
from shoutan_ocr.sheet import prepare

MAX_CELLS = 6_000  # On one page. A round of 500 players has about 2,500.
DAZZLED = 0.6  # The most confidence in a cell that glare touches.
DETECTED_HEIGHT = 18  # Running text is scaled to this many pixels for the detector.


def read_table(content: bytes) -> Reading:
    pages = enumerate(open_pages(content))
    if rows := [row for number, page in pages for row in _table_on(load_engine(), page, number)]:
        return Reading(rows=rows)
    raise NoTableSeen


def read_text(content: bytes) -> str:
    """Lines from top to bottom, with a tab between the pieces of one line."""
    return "\n".join(line for page in open_pages(content) for line in _text_on(load_engine(), page))


def _table_on(engine: Engine, page: Image, number: int) -> list[list[Cell]]:
    sheet = prepare(engine, page)
    if not sheet.text:
        return []
    ruling = find_ruling(sheet)
    for layout in layouts(sheet, ruling):
        prints = read_cells(engine, ruling.unruled, _within_limit(layout), sheet.text_height, as_cell)
        if layout and not lost_a_rule(layout, prints):
            break
    prints = look_again(engine, ruling.unruled, layout, prints, sheet.text_height)

    def cell(rect: Rect | None) -> Cell:
        if rect is None:
            return Cell(page=number)
        seen, box = prints[rect], sheet.place(rect)
        confidence = min(seen.confidence, DAZZLED if is_dazzled(sheet.glare, box) else 1)
        return Cell(text=seen.text, confidence=round(confidence, 3), box=box, page=number)

    return [[cell(rect) for rect in row] for row in layout]


def _text_on(engine: Engine, page: Image) -> list[str]:
    sheet = prepare(engine, page)
    if not sheet.text:
        return []
    size = sheet.text_height
    lines = into_lines(engine.find_text(sheet.image, min(DETECTED_HEIGHT / size, 1)), size)
    boxes = _within_limit([[*line] for line in lines])
    read = iter(engine.read([box.cut(sheet.image) for box in boxes], as_prose))
    texts = ("\t".join(filter(None, [next(read).text for _ in line])) for line in lines)
    return [text for text in texts if text]


def _within_limit(layout: Layout) -> list[Rect]:
    cells = [cell for row in layout for cell in row if cell]
    if len(cells) > MAX_CELLS:
        raise TooLarge(f"一张图片最多识别 {MAX_CELLS} 个单元格，请分成几张上传。")
    return cells
