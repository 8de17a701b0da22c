"""Text files, in the encodings that Chinese Windows and Excel write."""

from math import inf

from charset_normalizer import from_bytes


def decode_text(content: bytes) -> str | None:
    """None if it is not text. Rare characters in names must not count against an encoding."""
    best = from_bytes(content, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=inf).best()
    return None if best is None else str(best)
