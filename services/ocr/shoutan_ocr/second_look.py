"""Reads the doubtful cells again, more closely, knowing by now what their columns hold."""

from collections import defaultdict
from collections.abc import Iterator

from shoutan_common.messages.ocr import SURE
from shoutan_ocr.cells import Print, read_cells
from shoutan_ocr.decoding import CHINESE, Decoder, as_cell, as_heading, as_number, as_words
from shoutan_ocr.engine import Engine
from shoutan_ocr.geometry import Array, Layout, Rect

DISPUTED = 0.8  # The most confidence in a cell that was read in two ways.
BLURRED, SURE_IN_BLUR = 0.25, 0.98  # With this share of a sheet's cells in doubt, the others need this much.


def look_again(
    engine: Engine, image: Array, layout: Layout, prints: dict[Rect, Print], size: float
) -> dict[Rect, Print]:
    better = {
        cell: _reconciled(prints[cell], second, is_informed=decoder in (as_heading, as_number))
        for cells, decoder in _unclear(layout, prints)
        for cell, second in read_cells(engine, image, cells, size, decoder, closely=True).items()
    }
    return _wary_of_blur(prints | better)


def _wary_of_blur(prints: dict[Rect, Print]) -> dict[Rect, Print]:
    """Where much is illegible, some misreadings are confident by chance, above all among digits."""
    if sum(seen.confidence < SURE for seen in prints.values()) < BLURRED * len(prints):
        return prints
    return prints | {
        cell: seen._replace(confidence=DISPUTED)
        for cell, seen in prints.items()
        if SURE <= seen.confidence < SURE_IN_BLUR
    }


def _reconciled(first: Print, second: Print, is_informed: bool) -> Print:
    """A second look that had few texts to choose from is believed. Any other is just one more opinion."""
    if second.text.split() == first.text.split():
        mean = (first.confidence + second.confidence) / 2
        return second if is_informed else second._replace(confidence=mean)
    if second.text and (is_informed or second.confidence > first.confidence):
        return second._replace(confidence=min(second.confidence, DISPUTED))
    return first


def _unclear(layout: Layout, prints: dict[Rect, Print]) -> Iterator[tuple[list[Rect], Decoder]]:
    """First the titles and headings, which stand above the first number, and then column by column."""
    doubtful = {cell for cell, seen in prints.items() if seen.confidence < SURE}
    numbers = {cell for cell, seen in prints.items() if seen.text.isdigit()}
    first = next((index for index, row in enumerate(layout) if (numbers - doubtful).intersection(row)), 0)
    yield [cell for row in layout[:first] for cell in row if cell in doubtful], as_heading

    columns = defaultdict(list)
    for row in layout[first:]:
        for index, cell in enumerate(row):
            if cell and prints[cell].lines:
                columns[len(row), index].append(cell)
    for column in columns.values():
        if 2 * len(numbers.intersection(column)) > len(column):
            yield [cell for cell in column if cell in doubtful or _has_letters(prints[cell].text)], as_number
        else:
            chinese = sum(bool(CHINESE.fullmatch(prints[cell].text)) for cell in column)
            decoder = as_words if 2 * chinese > len(column) else as_cell
            yield [cell for cell in column if cell in doubtful], decoder


def _has_letters(text: str) -> bool:
    return text.upper() != text.lower()
