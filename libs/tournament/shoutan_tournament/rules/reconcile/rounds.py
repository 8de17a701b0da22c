"""Pages and corrected sheets become one set of pairings for each round."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from shoutan_tournament.rules.games import Result, with_sides_swapped
from shoutan_tournament.rules.reconcile.record import Finding
from shoutan_tournament.rules.reconcile.sources import Pairing, Sheet, Source


@dataclass
class Round:
    seated: dict[str, Pairing] = field(default_factory=dict)  # By each player's number.
    vouched_for: bool = False  # The organiser or a full crosstable says that this is all of it.
    rows_unread: bool = False
    from_photo: bool = False

    @property
    def pairings(self) -> list[Pairing]:
        return [pairing for number, pairing in self.seated.items() if pairing.black.number == number]

    @property
    def boards(self) -> set[int]:
        return {pairing.board for pairing in self.seated.values() if pairing.board}

    def seat(self, pairing: Pairing) -> None:
        """In place of the games that share a player with it."""
        self.clear([self.seated[number] for number in pairing.numbers if number in self.seated])
        self.seated.update(dict.fromkeys(pairing.numbers, pairing))

    def clear(self, pairings: Iterable[Pairing]) -> None:
        for pairing in pairings:
            for number in pairing.numbers:
                self.seated.pop(number, None)

    def same_game(self, pairing: Pairing) -> Pairing | None:
        found = self.seated.get(pairing.black.number)
        return found if found and set(found.numbers) == set(pairing.numbers) else None

    def prior(self, number: str) -> float | None:
        pairing = self.seated.get(number)
        seat = pairing and (pairing.black if pairing.black.number == number else pairing.white)
        return seat.points if seat else None


Rounds = Mapping[int, Round]


def merge_sheets(sources: Sequence[Source]) -> tuple[dict[int, Round], list[Finding]]:
    """A sheet replaces the games of its round that share a board or a player with it."""
    rounds: defaultdict[int, Round] = defaultdict(Round)
    left_out: list[tuple[int, Pairing]] = []
    for sheet in sources:
        if not isinstance(sheet, Sheet):
            continue
        if sheet.whole_round:
            rounds[sheet.round] = Round(vouched_for=True)
        current = rounds[sheet.round]
        pairings, clashing = _each_player_once(sheet.pairings)
        pairings = [_keeping_what_was_known(each, current) for each in pairings]
        boards = {each.board for each in pairings} - {None}
        current.clear([each for each in current.pairings if each.board in boards])
        for pairing in pairings:
            current.seat(pairing)
        current.from_photo = sheet.from_photo
        current.rows_unread = sheet.rows_unread or bool(clashing)
        left_out += [(sheet.round, each) for each in clashing]

    findings = [
        Finding(number, f"第{number}轮{describe(pairing)}：有选手在本轮出现了两次，没有采用这一台。")
        for number, pairing in left_out
        if rounds[number].rows_unread
    ]
    return {number: each for number, each in sorted(rounds.items()) if each.seated}, findings


def _each_player_once(pairings: Iterable[Pairing]) -> tuple[list[Pairing], list[Pairing]]:
    kept, clashing, seen = [], [], set[str]()
    for pairing in pairings:
        numbers = pairing.numbers
        if seen.isdisjoint(numbers) and len(set(numbers)) == len(numbers):
            kept.append(pairing)
            seen.update(numbers)
        else:
            clashing.append(pairing)
    return kept, clashing


def _keeping_what_was_known(new: Pairing, current: Round) -> Pairing:
    """A results slip has no prior points and a wall sheet has no results; neither erases the other."""
    old = current.same_game(new)
    if old is None:
        return new
    black, *white = (
        seat._replace(points=current.prior(seat.number)) if seat.points is None else seat
        for seat in new.seats
    )
    result = result_for(new, old.black.number, old.result) if new.result == "unknown" else new.result
    return Pairing(new.board or old.board, black, white[0] if white else None, result, new.colours_known)


def result_for(pairing: Pairing, black: str, result: Result) -> Result:
    """A result that was stated with `black` on the left, as it reads for this pairing."""
    return result if pairing.black.number == black else with_sides_swapped(result)


def describe(pairing: Pairing) -> str:
    board = f"第{pairing.board}台" if pairing.board else ""
    players = f"{pairing.black}对{pairing.white}" if pairing.white else f"{pairing.black}轮空"
    return f"{board}（{players}）"
