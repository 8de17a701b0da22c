"""One module for each family of file formats. Each gives rows of text, and knows nothing of Go."""

from dataclasses import dataclass

Rows = list[list[str]]


@dataclass(frozen=True)
class Grid:
    """Rows may be ragged. A merged cell has its text in one place, and is empty in the others."""

    name: str
    rows: Rows
    hidden: bool = False


class Unreadable(Exception):
    """The message is the cause, in Chinese."""
