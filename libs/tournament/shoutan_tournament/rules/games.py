"""How a game ended."""

from typing import Literal

Result = Literal[
    "black_win",
    "white_win",
    "draw",
    "unknown",
    "black_win_forfeit",
    "white_win_forfeit",
    "double_forfeit",
    "bye",
]

_OPPOSITES: dict[Result, Result] = {
    "black_win": "white_win",
    "white_win": "black_win",
    "black_win_forfeit": "white_win_forfeit",
    "white_win_forfeit": "black_win_forfeit",
}


def with_sides_swapped(result: Result) -> Result:
    return _OPPOSITES.get(result, result)
