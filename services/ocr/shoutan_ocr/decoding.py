"""From the recogniser's odds to text, knowing what kind of text is likely."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from shoutan_ocr.geometry import Array
from shoutan_ocr.vocabulary import GIVEN, HEADINGS, SURNAMES, TITLES
from shoutan_tournament.rules.spelling import simplified

CHINESE = re.compile("[一-鿿 ]+")
NUMERALS = set("0123456789:.-+[] ")
# With no word around it, a digit cannot be told from these.
LOOKALIKES = {"0": "OoО〇○。０", "1": "lI|丨１", ":": "：∶", "-": "—–－"}
# And when it is blurred, it is taken for these too.
BLURRED = {"1": "it", "2": "Zz", "5": "Ss", "6": "bó", "7": "T", "8": "B", "9": "gq", "11": "n", "111": "m"}

# Odds before looking. The recogniser learnt from prose, where 吴 is commoner than 昊, and 喧 than 暄.
TRADITIONAL = UNUSUAL_IN_CHINESE = 0.01
USUAL_IN_NAMES = 20
USUAL_IN_TITLES = 200
USUAL_HEADING = 1_000
USUAL_IN_NUMBERS = 10_000
NEGLIGIBLE, IMPOSSIBLE = 1e-4, 1e-9


class Line(NamedTuple):
    text: str
    confidence: float  # Of its worst character.


class Odds(NamedTuple):
    """A row for each 8 px of a line, and a column for each of the characters, whose first is ""."""

    table: Array
    characters: list[str]

    @classmethod
    def of(cls, table: Array, alphabet: Sequence[str]) -> "Odds":
        columns = [0, *(np.flatnonzero(table[:, 1:].max(axis=0) > NEGLIGIBLE) + 1).tolist()]
        odds = cls(table[:, columns], [alphabet[column] for column in columns])
        return odds.favouring({each for each in odds.characters if simplified(each) != each}, TRADITIONAL)

    @property
    def path(self) -> list[str]:
        return [self.characters[column] for column in self.table.argmax(axis=1).tolist()]

    def favouring(self, usual: set[str], weight: float, rows: slice = slice(None)) -> "Odds":
        """Shift the odds among the characters, but not between some character and none."""
        table = self.table.copy()
        some = table[rows, 1:]
        total = some.sum(axis=1, keepdims=True)
        some *= [weight if character in usual else 1 for character in self.characters[1:]]
        some *= total / (some.sum(axis=1, keepdims=True) + 1e-12)
        return self._replace(table=table)

    def merging(self, lookalikes: dict[str, str]) -> "Odds":
        """Give each character the odds of those that look like it."""
        meanings = {each: meant for meant, alike in lookalikes.items() for each in alike}
        meant = [meanings.get(character, character) for character in self.characters]
        index = {character: column for column, character in enumerate(dict.fromkeys(meant))}
        table = np.zeros((len(self.table), len(index)))
        np.add.at(table.T, [index[character] for character in meant], self.table.T)
        return Odds(table, list(index))

    def likelihood(self, word: str) -> float:
        """Summed over every way to spread the word's characters, no two of them alike, over the rows."""
        states = ["", *(state for character in word for state in (character, ""))]
        columns = dict(zip(self.characters, self.table.T, strict=True))
        unseen = np.full(len(self.table), NEGLIGIBLE / 10)
        reached = np.eye(len(states))[0]
        for row in np.transpose([columns.get(state, unseen) for state in states]):
            before = reached.copy()
            reached[1:] += before[:-1]
            reached[3::2] += before[1:-2:2]  # A character may follow the last with no gap.
            reached *= row
        return float(reached[-2:].sum())

    def best(self) -> Line:
        rows = zip(self.path, self.table.max(axis=1).tolist(), strict=True)
        spans = [max(span) for _, span in groupby(rows, lambda row: row[0])]
        if not (text := "".join(character for character, _ in spans).strip()):
            return Line("", 0)
        # What is left over in any row may be a character that was dropped.
        read = {"", " ", *(character for character, _ in spans)}
        accounted = self.table[:, [character in read for character in self.characters]].sum(axis=1).min()
        return Line(text, float(min(accounted, *(peak for character, peak in spans if character.strip()))))


Decoder = Callable[[Odds], Line]


def as_prose(odds: Odds) -> Line:
    """Two or three characters are most likely a name."""
    prose = odds.best()
    if not 2 <= len(prose.text.replace(" ", "")) <= 3:
        return prose
    surname = next(row for row, character in enumerate(odds.path) if character)
    given = surname + 2  # A character spans about four rows.
    odds = odds.favouring(SURNAMES, USUAL_IN_NAMES, slice(given))
    name = odds.favouring(GIVEN, USUAL_IN_NAMES, slice(given, None)).best()
    return name if name.text[:1] in SURNAMES else prose


def as_cell(odds: Odds) -> Line:
    number = odds.merging(LOOKALIKES).best()
    if set(number.text) <= NUMERALS:
        return number
    words = as_prose(odds)
    return words._replace(text=words.text.strip("|丨_ "))  # What is left of a rule.


def as_words(odds: Odds) -> Line:
    return as_prose(odds.favouring(set(ascii_letters) | NUMERALS, UNUSUAL_IN_CHINESE))


def as_number(odds: Odds) -> Line:
    digits = odds.merging(LOOKALIKES).merging(BLURRED)
    return digits.favouring(NUMERALS - {" "} | BLURRED.keys(), USUAL_IN_NUMBERS).best()


def as_heading(odds: Odds) -> Line:
    """A short text is taken for the likeliest of the usual headings, if it can be one at all."""
    seen = odds.best()
    if len(seen.text) > 4 or seen.text.endswith(("组", "轮")):
        return odds.favouring(TITLES, USUAL_IN_TITLES).best()
    usual = {word: weight * odds.likelihood(word) for word, weight in HEADINGS.items()}
    word, other = max(usual, key=usual.__getitem__), odds.likelihood(seen.text)
    is_narrow = len(odds.table) < 7  # Two characters take more rows.
    if is_narrow or not seen.text or usual[word] <= IMPOSSIBLE * other:
        return seen
    return Line(word, usual[word] / (sum(usual.values()) + other / USUAL_HEADING))
