"""Who is known to play in a group, and which of them a seat can be."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from shoutan_extract.sheets.tables import Seat, number_key
from shoutan_tournament.rules.spelling import name_key


@dataclass(frozen=True)
class Known:
    number: str
    name: str
    team: str | None = None
    points: frozenset[float] = frozenset()  # The totals possible before this round; empty if unknown.

    @cached_property
    def key(self) -> str:
        return name_key(self.name)


class Roster(NamedTuple):
    players: Sequence[Known] = ()
    rounds: frozenset[int] = frozenset()  # Those that the group has.
    group: str = ""
    from_photos: bool = False  # No spreadsheet has spelt its names.

    def has_most_of(self, seats: Sequence[Seat]) -> bool:
        names = {number_key(player.number): player.name for player in self.players}
        return 2 * sum(likeness(names.get(number_key(s.number)), s.name) >= 0.5 for s in seats) > len(seats)

    def is_whole_before(self, round_number: int | None) -> bool:
        """Once an earlier round is in, a stranger is a surprise."""
        return any(known < (round_number or 0) for known in self.rounds)


def likeness(one: str | None, other: str | None) -> float:
    return Levenshtein.normalized_similarity(name_key(one), name_key(other)) if one and other else 0


def identify_all(
    seats: Sequence[Seat], doubts: Sequence[set[str]], players: Sequence[Known]
) -> list[Known | None]:
    """Each seat's player. When as many players are left over as seats, that too speaks for them."""
    found = [_identify(seat, doubtful, players) for seat, doubtful in zip(seats, doubts, strict=True)]
    unseated = set(players) - set(found)
    if len(unseated) != found.count(None) or len(unseated) > len(players) / 2:
        return found
    return [
        player or _identify(seat, doubtful, players, unseated)
        for player, seat, doubtful in zip(found, seats, doubts, strict=True)
    ]


def _identify(
    seat: Seat, doubtful: set[str], players: Sequence[Known], unseated: Collection[Known] = ()
) -> Known | None:
    """The one player on whom the seat's cells agree. `doubtful` names the fields that were hard to read.

    A cell that was read clearly can rule a player out; a doubtful one can only speak for one.
    """
    number, name = number_key(seat.number), name_key(seat.name)
    likenesses = {player: Levenshtein.normalized_similarity(player.key, name) for player in players}
    closest = max(likenesses.values(), default=0)
    holders = _holders(number, players)

    def support(player: Known) -> float:
        same_number = player in holders
        if not same_number and "number" not in doubtful:
            return 0
        alike = likenesses[player]
        if alike < closest == 1 or alike < closest - 0.5:
            return 0  # The name is another player's.
        vouched = player in unseated or (same_number and (alike > 0 or "number" not in doubtful))
        if alike < 0.5 and not ("name" in doubtful and vouched):
            return 0
        if seat.team and player.team:
            team = _support_of_team(likeness(seat.team, player.team), "team" in doubtful)
        else:
            team = 0.5 if alike == 1 or (alike > 0 and "number" not in doubtful) else 0
        if player not in unseated:
            return same_number + alike + team
        near_number = alike > 0 and likeness(number_key(player.number), number) >= 0.5
        return max(same_number, 0.5 * near_number) + alike + team + 0.5

    ranked = sorted(((support(player), index) for index, player in enumerate(players)), reverse=True)
    (best, index), (second, _) = [*ranked, (0, 0), (0, 0)][:2]
    return players[index] if best >= 1.5 and best - second >= 0.5 else None


def _holders(number: str, players: Sequence[Known]) -> list[Known]:
    """Whose number it is or, if nobody's, may be: the recogniser reads 113 as 13 with full confidence."""
    if exact := [player for player in players if number_key(player.number) == number]:
        return exact
    doubled = {number[: digit.end()] + number[digit.start() :] for digit in re.finditer(r"\d", number)}
    return [player for player in players if number_key(player.number) in doubled]


def _support_of_team(alike: float, is_doubtful: bool) -> float:
    if is_doubtful:
        return 0.5 if alike >= 0.5 else 0
    return 0.5 if alike > 0.7 else -0.25
