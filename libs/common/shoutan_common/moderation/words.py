"""The operator's word list, matched in text that may still be arriving."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# Inside a word these hide nothing. A sentence's punctuation is not among them: it does part two words.
FILLERS = frozenset(" \t*_`~-·.|/\\")


@lru_cache(maxsize=16_384)
def _fold(character: str) -> str:
    """Without case, width, accents, fillers or anything invisible."""
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(p for p in parts if p not in FILLERS and unicodedata.category(p) not in ("Cf", "Mn"))


def fold(text: str) -> str:
    return "".join(map(_fold, text))


def _is_latin(character: str) -> bool:
    folded = _fold(character)
    return folded.isascii() and folded.isalpha()


def _splits_latin_word(text: str, index: int) -> bool:
    return 0 < index < len(text) and _is_latin(text[index - 1]) and _is_latin(text[index])


class Scan(NamedTuple):
    word: str | None  # The first listed word found.
    clear_until: int  # No listed word begins before this index, whatever follows the text.


class WordList:
    """Latin words match whole, so that "ass" spares "pass"; others match anywhere."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._words = {folded: word for word in words if (folded := fold(word))}
        self._beginnings = {word[:size] for word in self._words for size in range(1, len(word) + 1)}

    def find(self, text: str) -> str | None:
        return self.scan(text).word

    def scan(self, text: str, start: int = 0, *, more_to_come: bool = False) -> Scan:
        clear_until = len(text)
        for begin in range(start, len(text)) if self._words else ():
            if _fold(text[begin]) in self._beginnings and not _splits_latin_word(text, begin):
                word, open_ended = self._match(text, begin, more_to_come)
                if word:
                    return Scan(word, min(clear_until, begin))
                if open_ended:
                    clear_until = min(clear_until, begin)
        return Scan(None, clear_until)

    def _match(self, text: str, begin: int, more_to_come: bool) -> tuple[str | None, bool]:
        """The word that begins here, or else whether further text could still complete one."""
        seen = ""
        for end in range(begin + 1, len(text) + 1):
            seen += _fold(text[end - 1])
            if seen not in self._beginnings:
                return None, False
            may_go_on = more_to_come and end == len(text) and _is_latin(text[-1])
            if seen in self._words and not may_go_on and not _splits_latin_word(text, end):
                return self._words[seen], False
        return None, more_to_come
