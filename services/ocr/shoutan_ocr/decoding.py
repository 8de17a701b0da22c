"""From the recogniser's odds to text, knowing that a short line is most likely a number or a name."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from shoutan_ocr.geometry import Array
from shoutan_ocr.names import GIVEN, SURNAMES
from shoutan_tournament.rules.spelling import simplified

# With no word around it, a digit cannot be told from these.
LOOKALIKES = {"0": "OoО〇○。０", "1": "lI|丨１", ":": "：∶", "-": "—–－", "11": "n", "111": "m"}
_DIGITS = {each: digit for digit, alike in LOOKALIKES.items() for each in alike}
NUMERALS = set("0123456789:.-+[] ")

# Odds before looking. The recogniser learnt from prose, where 吴 is commoner than 昊, and 喧 than 暄.
TRADITIONAL = 0.01
USUAL_IN_NAMES = 20
USUAL_IN_HEADINGS = 200
HEADINGS = set("第轮组段级对阵表台桌号编序姓名棋手单位队积得分成绩结果黑白方")

NARROW_REACH, WIDE_REACH = 18, 26  # How many pixels a character spans either side of where it was read.
NEGLIGIBLE = 1e-3


class Line(NamedTuple):
    text: str
    confidence: float  # Of its worst character.


def decode(odds: Array, alphabet: Sequence[str], inked: Array, heading: bool = False) -> Line:
    """`odds` has a row for each 8 px of the line and a column for each of the alphabet, whose first is "".

    `inked` says which of the line's pixel columns hold print.
    """
    columns = [0, *(np.flatnonzero(odds[:, 1:].max(axis=0) > NEGLIGIBLE) + 1).tolist()]
    seen = _Odds(odds[:, columns], [alphabet[column] for column in columns])
    seen = seen.weighed(lambda character: 1 if simplified(character) == character else TRADITIONAL)
    if heading:
        line = seen.weighed(lambda character: USUAL_IN_HEADINGS if character in HEADINGS else 1).best()
    else:
        line = _likeliest(seen)

    # The recogniser skips a blotted character without losing any confidence.
    unread = inked.copy()
    for row, character in enumerate(seen.path):
        if character.strip():
            reach = NARROW_REACH if character in NUMERALS else WIDE_REACH
            unread[max(8 * row + 4 - reach, 0) : 8 * row + 4 + reach] = False
    return line._replace(confidence=min(line.confidence, 0.5)) if unread.sum() > 5 else line


def _likeliest(odds: "_Odds") -> Line:
    if set((number := odds.as_digits().best()).text) <= NUMERALS:
        return number
    prose = odds.best()
    if not 2 <= len(prose.text.replace(" ", "")) <= 3:
        return prose
    given = (
        next(row for row, character in enumerate(odds.path) if character) + 2
    )  # One spans about four rows.
    odds = odds.weighed(lambda character: USUAL_IN_NAMES if character in SURNAMES else 1, slice(given))
    odds = odds.weighed(lambda character: USUAL_IN_NAMES if character in GIVEN else 1, slice(given, None))
    return name if (name := odds.best()).text[:1] in SURNAMES else prose


class _Odds(NamedTuple):
    table: Array
    characters: list[str]

    @property
    def path(self) -> list[str]:
        return [self.characters[column] for column in self.table.argmax(axis=1)]

    def weighed(self, prior: Callable[[str], float], rows: slice = slice(None)) -> "_Odds":
        """Shift the odds among the characters, but not between some character and none."""
        table = self.table.copy()
        some = table[rows, 1:]
        total = some.sum(axis=1, keepdims=True)
        some *= [prior(character) for character in self.characters[1:]]
        some *= total / (some.sum(axis=1, keepdims=True) + 1e-12)
        return self._replace(table=table)

    def as_digits(self) -> "_Odds":
        meant = [_DIGITS.get(character, character) for character in self.characters]
        index = {character: column for column, character in enumerate(dict.fromkeys(meant))}
        table = np.zeros((len(self.table), len(index)))
        np.add.at(table.T, [index[character] for character in meant], self.table.T)
        return _Odds(table, list(index))

    def best(self) -> Line:
        path, peaks = self.path, self.table.max(axis=1)
        spans = [
            (c, max(peaks[row] for row in rows)) for c, rows in groupby(range(len(path)), path.__getitem__)
        ]
        if not (text := "".join(character for character, _ in spans).strip()):
            return Line("", 0)
        # What is left over in any row may be a character that was dropped.
        accounted = self.table[:, np.isin(self.characters, ["", " ", *path])].sum(axis=1).min()
        return Line(text, float(min(accounted, *(peak for character, peak in spans if character.strip()))))
