"""Finding a quote in its source, and the numbers that a quote supports."""

import re
import unicodedata
from fractions import Fraction

from shoutan_tournament.rules import spelling

NUMERAL = re.compile(spelling.NUMERAL)
NUMBER = r"\d{1,9}(?:\.\d{1,4})?"
GAP = "……"
MIN_QUOTE = 2
MAX_CLAUSE = 60
IN_CLAUSE = re.compile(r"[^。；;，,：\s]")
ITEM_NUMBER = re.compile(r"^[（(][一二三四五六七八九十]+[）)]")
PAIRS = {"）": "（", ")": "(", "”": "“", "》": "《"}


def plain(text: str) -> str:
    """One spelling for widths, dashes and numerals, to match patterns against."""
    text = re.sub("[‐-―−~〜]+", "-", unicodedata.normalize("NFKC", text))
    text = re.sub(r"(?<=\d),(?=\d{3}\s*元)", "", text.replace("⁄", "/").replace("百分之", "100分之"))
    return NUMERAL.sub(lambda numeral: str(spelling.read_number(numeral[0]) or 0), text.replace("○", "〇"))


def counts(text: str, unit: str = "") -> set[Fraction]:
    """The numbers in a text, or only those that stand before a unit."""
    return {Fraction(number) for number in re.findall(rf"(?<![\d.])({NUMBER})\s*(?:{unit})", plain(text))}


def shares(text: str) -> set[Fraction]:
    """35%, 1/6, 六分之一 and 三成, as parts of one."""
    text = plain(text)
    ratios = re.findall(rf"({NUMBER})\s*/\s*([1-9]\d{{0,2}})", text)
    ratios += [(top, bottom) for bottom, top in re.findall(rf"([1-9]\d{{0,2}})分之({NUMBER})", text)]
    return (
        {Fraction(top) / int(bottom) for top, bottom in ratios}
        | {percent / 100 for percent in counts(text, "%")}
        | {tenths / 10 for tenths in counts(text, "成(?!绩)")}
    )


def letters(text: str) -> str:
    """Without spaces and punctuation, which models and editors change freely."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


class Evidence:
    """A source to check quotes against. What it returns is always the source's own words."""

    def __init__(self, text: str) -> None:
        self.text = text
        folded = [letters(character) for character in text]
        self._letters = "".join(folded)
        self._places = [place for place, piece in enumerate(folded) for _ in piece]

    def find(self, quote: str, *, whole_clauses: bool = False) -> str | None:
        """A quote may skip text with …… or a line break. None unless every piece is there."""
        pieces = [piece for piece in re.split(r"…+|\.{3,}|\n", quote) if letters(piece)]
        spans = [span for piece in pieces if (span := self._span(letters(piece)))]
        if not pieces or len(spans) < len(pieces):
            return None
        return GAP.join(dict.fromkeys(self._widen(*span, whole_clauses) for span in spans))

    def _span(self, wanted: str) -> tuple[int, int] | None:
        if len(wanted) < MIN_QUOTE:
            return None
        for found in re.finditer(re.escape(wanted), self._letters):
            start, end = self._places[found.start()], self._places[found.end() - 1] + 1
            if not (self._splits_number(start) or self._splits_number(end)):  # 20元 is not in 120元.
                return start, end
        return None

    def _splits_number(self, place: int) -> bool:
        pair = self.text[place - 1 : place + 1] if place else ""
        return len(pair) == 2 and (pair.isdecimal() or bool(NUMERAL.fullmatch(pair)))

    def _widen(self, start: int, end: int, whole_clauses: bool) -> str:
        """Take in the marks that close it, or whole clauses, so that a quote cannot shed the 不 before it."""
        first, last = max(start - MAX_CLAUSE, 0), min(end + MAX_CLAUSE, len(self.text))
        while whole_clauses and start > first and IN_CLAUSE.match(self.text, start - 1):
            start -= 1
        while whole_clauses and end < last and IN_CLAUSE.match(self.text, end):
            end += 1
        while end < last and _closes(self.text[start:end], self.text[end]):
            end += 1
        if start and self.text[start - 1] in PAIRS.values():
            start -= _opens(self.text[start - 1], self.text[start:end])
        return ITEM_NUMBER.sub("", self.text[start:end]) or self.text[start:end]


def _closes(words: str, mark: str) -> bool:
    return mark in "%％" or (mark in PAIRS and words.count(PAIRS[mark]) > words.count(mark))


def _opens(mark: str, words: str) -> bool:
    return any(words.count(closing) > words.count(mark) for closing in PAIRS if PAIRS[closing] == mark)
