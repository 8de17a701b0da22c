"""Guards for calamine, which a stray cell or a damaged file can bring down with its process."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from python_calamine import CalamineError

COLUMNS = 130  # Up to DZ.

# A cell with content, past column DZ or row 9,999.
_FAR_CELL = re.compile(rb' r="(?:([E-Z][A-Z]|[A-Z]{3})\d+|[A-Z]+(\d{5,9}))"[^<>/]*>(?!</)')


def far_cells(xlsx: ZipFile) -> Iterator[tuple[int, int]]:
    """The least rows and columns that each needs. calamine allocates the whole rectangle as it loads."""
    for name in xlsx.namelist():
        if "worksheets/" in name:
            for cell in _FAR_CELL.finditer(xlsx.read(name)):
                yield int(cell[2] or 1), COLUMNS + 1 if cell[1] else 1


def means_damage(error: BaseException) -> bool:
    """A damaged file can make calamine panic, and that class is no Exception and cannot be imported."""
    return isinstance(error, CalamineError) or type(error).__name__ == "PanicException"
