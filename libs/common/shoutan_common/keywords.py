"""Keyword ranking for Chinese text: BM25 over characters, pairs of characters and Latin words.

No dictionary is needed, so a subject's own jargon is found as well as everyday words.
"""

import heapq
import math
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import add
from typing import NamedTuple

SATURATION = 1.2  # BM25's k1 and b, at their usual values.
LENGTH_WEIGHT = 0.75

_RUNS = re.compile(r"([\u3400-\u9fff]+)|([a-z0-9]{1,40})")
_ASKING = re.compile(r"为什么|什么[是叫]?|是什么|怎么[样办]?|怎样|如何|请问|哪[些个里]|一下|[吗呢的]")


class Postings(NamedTuple):
    """The texts that hold one term, by position, and how strongly each holds it."""

    texts: "array[int]"
    weights: "array[float]"


def fold(text: str) -> str:
    """Without the differences of width and case."""
    return unicodedata.normalize("NFKC", text).casefold()


def terms(text: str) -> list[str]:
    found: list[str] = []
    for chinese, word in _RUNS.findall(fold(text)):
        found += [word] if word else [*chinese, *map(add, chinese, chinese[1:])]
    return found


def question_terms(question: str) -> set[str]:
    return set(terms(_ASKING.sub(" ", question)))


def telling_terms(question: str) -> set[str]:
    """Those that show a text to be on the question's topic. One character out of a longer word does not."""
    runs = {chinese or word for chinese, word in _RUNS.findall(fold(_ASKING.sub(" ", question)))}
    return {term for term in question_terms(question) if len(term) > 1 or term in runs}


def rarity(holding: int, total: int) -> float:
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))


def build_index(texts: Sequence[str]) -> dict[str, Postings]:
    index: dict[str, Postings] = defaultdict(lambda: Postings(array("I"), array("f")))
    mean_length = sum(map(len, texts)) / len(texts) if any(texts) else 1
    for position, text in enumerate(texts):
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(text) / mean_length)
        for term, count in Counter(terms(text)).items():
            holders, weights = index[term]
            holders.append(position)
            weights.append(count / (count + damping))
    return dict(index)


class Ranker:
    """For up to a few thousand texts, in memory. Build it once and ask it often."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._total = len(texts)
        self._index = build_index(texts)

    def best(self, question: str, limit: int) -> list[int]:
        """Positions of the best texts, best first; none when no text is on the question's topic."""
        if self._index.keys().isdisjoint(telling_terms(question)):
            return []
        scores: dict[int, float] = defaultdict(float)
        for term in sorted(question_terms(question) & self._index.keys()):
            holders, weights = self._index[term]
            worth = rarity(len(holders), self._total)
            for position, weight in zip(holders, weights, strict=True):
                scores[position] += worth * weight
        return heapq.nlargest(limit, sorted(scores), key=scores.__getitem__)
