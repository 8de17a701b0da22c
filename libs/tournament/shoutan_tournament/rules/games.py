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
