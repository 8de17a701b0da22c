"""Slips that are worth a warning, but send nobody to the wrong table."""

from collections.abc import Iterable, Iterator

from shoutan_tournament.rules.reconcile.identity import People
from shoutan_tournament.rules.reconcile.rankings import Published
from shoutan_tournament.rules.reconcile.record import Finding, Game
from shoutan_tournament.rules.reconcile.rounds import Rounds
from shoutan_tournament.rules.reconcile.sources import Seat
from shoutan_tournament.rules.spelling import is_same_name


def repeated_pairings(games: Iterable[Game], people: People) -> Iterator[Finding]:
    met: dict[tuple[str, str], int] = {}
    for game in games:
        if game.white:
            one, other = sorted((game.black, game.white))
            if (first := met.setdefault((one, other), game.round)) != game.round:
                text = f"{people[one]}和{people[other]}在第{first}轮和第{game.round}轮重复相遇。"
                yield Finding(game.round, text)


def misspelt_names(rounds: Rounds, published: Published, people: People) -> Iterator[Finding]:
    def compare(round_number: int | None, where: str, seats: Iterable[Seat]) -> Iterator[Finding]:
        for seat in seats:
            known = people[seat.number].name
            if not is_same_name(seat.name, known):
                text = f"{where}中{seat.number}号写作“{seat.name}”，与别处不同，现按“{known}”记录。"
                yield Finding(round_number, text)

    for number, each in rounds.items():
        yield from compare(number, f"第{number}轮", (seat for game in each.pairings for seat in game.seats))
    yield from compare(published.round, "成绩表", (line.seat for line in published.lines.values()))
