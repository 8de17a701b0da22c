"""A tournament's players, teams and groups, indexed by the ways in which people write them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shoutan_chat.reading.vocabulary import NAME_CHARACTERS, SURNAMES
from shoutan_tournament.rules.spelling import NUMERAL, group_key, name_key, read_number
from shoutan_tournament.views import GroupView, PlayerView, TournamentView

T = TypeVar("T")

NO_TEAM = {"个人", "无", "散客"}
MAX_NEAR_MATCHES = 5

_COUNTED = re.compile(
    rf"(?<=[第前]){NUMERAL}|(?<![下上这那哪每]){NUMERAL}(?=[轮段级号台桌]|[-—~到至升]\w+?[段级])"
)
_TEAM_KIND = re.compile(
    r"(?:少儿)?(?:围棋)?(?:棋院|棋社|棋校|棋馆|道场|俱乐部|少年宫|学校|教室|培训|中心|队)*$"
)


def with_digits(text: str) -> str:
    """第三轮 as 第3轮, and 十到九级 as 10-9级."""
    text = _COUNTED.sub(lambda numeral: str(read_number(numeral[0])), text.replace("初段", "1段"))
    return re.sub(r"(?<=\d)[段级]?[-‐–—―~〜到至]+(?=\d+[段级])", "-", text)


class Roster:
    def __init__(self, tournament: TournamentView) -> None:
        self.tournament = tournament
        self.names = _index(tournament.players, lambda player: [name_key(player.name)])
        self.given_names = _index(tournament.players, lambda player: [name_key(player.name)[-2:]])
        self.members = _index(tournament.players, lambda player: [player.team] if player.team else [])
        teams = [team for team in self.members if team not in NO_TEAM]
        self.teams = _index(teams, lambda team: [name_key(team)])
        self.short_teams = _index(teams, lambda team: [_TEAM_KIND.sub("", name_key(team))])
        self.groups = _index(tournament.groups, _spellings)
        self.surnames = SURNAMES | {name[0] for name in self.names}
        self.name_characters = NAME_CHARACTERS.union(*(name[1:] for name in self.names))
        self.name_lengths = sorted(set(map(len, self.names)), reverse=True)

    def bearing(self, name: str) -> list[PlayerView]:
        return self.names.get(name_key(name), [])

    def sounding_like(self, text: str) -> list[PlayerView]:
        found = (player for sound in _sounds(text) for player in self._by_sound.get(sound, ()))
        return list(dict.fromkeys(found))

    def near(self, name: str) -> list[PlayerView]:
        """Whom an unknown name may have been meant for."""
        close = process.extract(name, self.names.keys(), scorer=OSA.distance, score_cutoff=1)
        found = self.sounding_like(name) + [player for match, *_ in close for player in self.names[match]]
        return list(dict.fromkeys(found + self.given_names.get(name[-2:], [])))[:MAX_NEAR_MATCHES]

    @cached_property
    def _by_sound(self) -> dict[str, list[PlayerView]]:
        return _index(self.tournament.players, lambda player: _sounds(name_key(player.name)))


def _index(items: Iterable[T], keys: Callable[[T], Iterable[str]]) -> dict[str, list[T]]:
    """A key of one character would match by chance, and is left out."""
    index = defaultdict(list)
    for item in items:
        for key in set(keys(item)):
            if len(key) > 1:
                index[key].append(item)
    return dict(index)


def _spellings(group: GroupView) -> Iterator[str]:
    """10-9级组 is also 10-9级, 9-10级组, 10级组, 9级组 and 级位组."""
    key = group_key(group.name).casefold()
    yield from (with_digits(name_key(group.name)), key, key.removesuffix("组"))
    if graded := re.fullmatch(r"(\d{1,2})(?:-(\d{1,2}))?([段级])组", key):
        low, high = sorted((int(graded[1]), int(graded[2] or graded[1])))
        kind = graded[3]
        yield from (f"{low}-{high}{kind}组", f"{high}-{low}{kind}组", f"{kind}位组")
        yield from (f"{grade}{kind}{end}" for grade in range(low, high + 1) for end in ("组", "的", "那"))


def load_sounds() -> None:
    """Call at start-up, or the first unknown word would hold up every turn while the dictionary loads."""
    os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")  # Names are read by character. This saves 45 MB.
    _readings("棋")


def _sounds(text: str) -> list[str]:
    """Every way to read it aloud, without tones: 曾乐 has four."""
    return [text] if text.isascii() else list(map("".join, product(*map(_readings, text[:4]))))


@lru_cache(maxsize=20_000)
def _readings(character: str) -> list[str]:
    from pypinyin import Style, pinyin  # After `load_sounds` has chosen its dictionaries.

    return pinyin(character, style=Style.NORMAL, heteronym=True)[0][:2]
