"""Go positions as text: a fenced block marked `board`, one line a row of a whole board."""

import re

from shoutan_common.errors import InvalidInput
from shoutan_common.keywords import fold

FENCE = "board"
BLACK, WHITE, EMPTY = "X", "O", "."
MAX_SIZE = 19

_SPELLINGS = str.maketrans({"x": BLACK, "●": BLACK, "o": WHITE, "○": WHITE, "+": EMPTY, "·": EMPTY})


def read_diagram(text: str) -> list[str]:
    """The rows from top to bottom. A point is BLACK, WHITE, EMPTY, or a letter that labels an empty one."""
    rows = [row for line in fold(text).translate(_SPELLINGS).splitlines() if (row := "".join(line.split()))]
    if stray := re.search(r"[^XO.a-n]", "".join(rows)):
        raise InvalidInput(f"棋图里不能用“{stray[0]}”：黑子写 X，白子写 O，空点写 . 或字母 a 到 n。")
    if len({len(row) for row in rows}) > 1:
        raise InvalidInput(f"棋图各行的点数不同：{'、'.join(str(len(row)) for row in rows[:MAX_SIZE])}。")
    if not (2 <= len(rows) <= MAX_SIZE and 2 <= len(rows[0]) <= MAX_SIZE):
        raise InvalidInput(f"棋图的行数和列数要在 2 到 {MAX_SIZE} 之间。")
    return rows
