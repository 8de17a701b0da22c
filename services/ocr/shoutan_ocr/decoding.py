"""From the recogniser's odds to text, knowing that a short line is most likely a number or a name."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from shoutan_ocr.geometry import Array
from shoutan_ocr.names import GIVEN, SURNAMES
from shoutan_tournament.rules.spelling import simplified

# With no word around it, a digit cannot be told from these.
LOOKALIKES = {"0": "OoО〇○。０", "1": "lI|丨１", ":": "：∶", "-": "—–－"}
NUMERALS = set("0123456789:.-+[] ")

# Odds before looking. The recogniser learnt from prose, where 吴 is commoner than 昊, and 喧 than 暄.
TRADITIONAL = 0.01
USUAL_IN_NAMES = 20

NARROW_REACH, WIDE_REACH = 18, 26  # How many pixels a character spans either side of where it was read.


class Line(NamedTuple):
    text: str
    confidence: float  # Of its worst character.


class Decoder:
    """Odds have a row for each 8 px of a line, and a column for each character. Column 0 is for none."""

    def __init__(self, characters: Sequence[str]) -> None:
        self._alphabet = ["", *characters, " "]
        index = {character: column for column, character in enumerate(self._alphabet)}
        self._lookalikes = {
            index[digit]: [index[each] for each in alike if each in index]
            for digit, alike in LOOKALIKES.items()
        }
        self._in_prose = np.array(
            [1 if simplified(c) == c else TRADITIONAL for c in self._alphabet], np.float32
        )
        self._in_surname, self._in_given_name = (
            np.where(np.isin(self._alphabet, list(usual)), USUAL_IN_NAMES, 1).astype(np.float32)
            for usual in (SURNAMES, GIVEN)
        )

    def decode(self, odds: Array, inked: Array) -> Line:
        """`inked` says which of the line's pixel columns hold print."""
        line = self._likeliest(odds)
        # The recogniser skips a blotted character without losing any confidence.
        unread = inked.copy()
        for row, column in enumerate(odds.argmax(axis=1).tolist()):
            if character := self._alphabet[column].strip():
                reach = NARROW_REACH if character in NUMERALS else WIDE_REACH
                unread[max(8 * row + 4 - reach, 0) : 8 * row + 4 + reach] = False
        return line._replace(confidence=min(line.confidence, 0.5)) if unread.sum() > 5 else line

    def _likeliest(self, odds: Array) -> Line:
        odds = _weighed(odds, self._in_prose)
        if set((number := self._best(self._as_digits(odds))).text) <= NUMERALS:
            return number
        prose = self._best(odds)
        if 2 <= len(prose.text.replace(" ", "")) <= 3:
            name = self._best(self._as_name(odds))
            return name if name.text[:1] in SURNAMES else prose
        return prose

    def _as_digits(self, odds: Array) -> Array:
        odds = odds.copy()
        for digit, alike in self._lookalikes.items():
            odds[:, digit] += odds[:, alike].sum(axis=1)
            odds[:, alike] = 0
        return odds

    def _as_name(self, odds: Array) -> Array:
        given = int(np.flatnonzero(odds.argmax(axis=1))[0]) + 2  # A character is about four rows wide.
        return np.vstack(
            [_weighed(odds[:given], self._in_surname), _weighed(odds[given:], self._in_given_name)]
        )

    def _best(self, odds: Array) -> Line:
        best = odds.argmax(axis=1).tolist()
        text, confidence = "", 1.0
        for column, rows in groupby(range(len(best)), key=best.__getitem__):
            text += self._alphabet[column]
            if self._alphabet[column].strip():
                confidence = min(confidence, odds[list(rows), column].max())
        # What is left over in any row may be a character that was dropped.
        accounted = odds[:, sorted({0, len(self._alphabet) - 1, *best})].sum(axis=1).min()
        return Line(text.strip(), float(min(confidence, accounted)) if text.strip() else 0)


def _weighed(odds: Array, prior: Array) -> Array:
    """Shift the odds among the characters, but not between some character and none."""
    weighed: Array = odds * prior
    weighed *= (odds[:, 1:].sum(axis=1) / (weighed[:, 1:].sum(axis=1) + 1e-12))[:, None]
    weighed[:, 0] = odds[:, 0]
    return weighed
