"""The operator's word list, matched in text that may still be arriving."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

FILLERS = frozenset(" \t*_`~-·.|/\\")  # Dropped from the list's words and the text alike.
BREAKS = frozenset("\r\n,、。;:!?…—'\"‘’“”()[]《》「」【】")  # These may part two innocent words.
INTERJECTIONS = frozenset("好对是不行嗯啊哦唉喂那看")  # Each is often a clause by itself.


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


def _is_mark(character: str) -> bool:
    """Punctuation, a symbol, or the nothing beyond a text's ends."""
    return not _fold(character).isalnum()


def _nearest(characters: Iterable[str]) -> str:
    """The first that is no filler."""
    return next(filter(_fold, characters), "")


def _is_cut_up(pieces: list[str], before: str, after: str) -> bool:
    """赌，博 is a word in disguise: a piece stands alone. In 古代，下棋 two clauses only happen to meet."""
    whole_clauses = pieces[0 if _is_mark(before) else 1 : None if _is_mark(after) else -1]
    lone = any(len(piece) == 1 and piece not in INTERJECTIONS for piece in whole_clauses)
    return lone or whole_clauses == pieces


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
        pieces = [""]  # What has matched so far, parted at each break.
        for end in range(begin + 1, len(text) + 1):
            character = text[end - 1]
            seen = "".join(pieces) + _fold(character)
            if seen not in self._beginnings:
                if not _is_mark(character):
                    return None, False
                if pieces[-1] and _fold(character)[0] in BREAKS:
                    pieces.append("")
                continue
            pieces[-1] += _fold(character)
            if not _fold(character) or seen not in self._words or _splits_latin_word(text, end):
                continue
            if len(pieces) == 1:
                may_go_on = more_to_come and end == len(text) and _is_latin(character)
                return (None, True) if may_go_on else (self._words[seen], False)
            after = _nearest(text[end:])
            if more_to_come and not after:
                return None, True
            if _is_cut_up(pieces, _nearest(reversed(text[:begin])), after):
                return self._words[seen], False
        return None, more_to_come
