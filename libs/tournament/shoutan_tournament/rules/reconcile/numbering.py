"""Tables that lack numbers, or repeat one, are matched to the group's players by name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from shoutan_tournament.rules.reconcile.identity import Directory, People, agreed_people
from shoutan_tournament.rules.reconcile.record import Finding
from shoutan_tournament.rules.reconcile.sources import Entries, Ranking, Sheet, Source, Table


def with_numbers(sources: Sequence[Source]) -> tuple[list[Source], list[Finding]]:
    """The same sources with every seat numbered, but for those in lists that match no player."""
    waiting = {i: each for i, each in enumerate(sources) if isinstance(each, Table) and _needs_matching(each)}
    numbered, findings = list(sources), list[Finding]()
    # Sheets come first, so that lists are matched to the players who really sit down.
    for kind in (Sheet, Ranking, Entries):
        if not (places := [i for i, table in waiting.items() if isinstance(table, kind)]):
            continue
        known = agreed_people([each for i, each in enumerate(numbered) if i not in waiting])
        directory = Directory(known or agreed_people([each for each in sources if isinstance(each, Entries)]))
        for place in places:
            table = waiting.pop(place)
            numbers = _listed_numbers(table, directory) if kind is Entries else _numbers(table, directory)
            numbered[place] = renumbered(table, numbers)
            findings += _unmatched(table, numbers, known) if known else []
    return numbered, findings


def _unmatched(table: Table, numbers: list[str], known: People) -> Iterator[Finding]:
    for seat, number in zip(table.seats, numbers, strict=True):
        if not number or (number != seat.number and number not in known):
            outcome = "已按新选手记录" if number else "没有采用这一行"
            yield Finding(getattr(table, "round", None), f"{seat.name}对应不到唯一的已有选手，{outcome}。")


def _needs_matching(table: Table) -> bool:
    numbers = [seat.number for seat in table.seats]
    return isinstance(table, Entries) or "" in numbers or len(set(numbers)) < len(numbers)


def _numbers(table: Table, directory: Directory) -> list[str]:
    """A name stands in for the number of a player who is otherwise unknown."""
    repeated = {"", *repeated_numbers(table)}
    teams = defaultdict(set)
    for seat in table.seats:
        teams[seat.name].add(seat.team)
    stand_ins = isinstance(table, Sheet) or not directory.people
    holders = {"": ""}  # Of each repeated number, the name that keeps it.
    numbers = []
    for seat in table.seats:
        if seat.number not in repeated:
            numbers.append(seat.number)
        elif number := directory.number_of(seat):
            numbers.append(number)
        elif seat.number not in directory.people and holders.setdefault(seat.number, seat.name) == seat.name:
            numbers.append(seat.number)
        elif stand_ins:
            has_namesake = seat.team and len(teams[seat.name]) > 1
            numbers.append(f"{seat.name}（{seat.team}）" if has_namesake else seat.name)
        else:
            numbers.append("")
    return numbers


def _listed_numbers(entries: Table, directory: Directory) -> list[str]:
    """An entry list's numbers may only count its rows, so they are used where the names bear them out."""
    matches = [(seat, directory.number_of(seat)) for seat in entries.seats]
    borne_out = [seat.number == number for seat, number in matches if number]
    if sum(borne_out) * 2 > len(borne_out) or not directory.people:
        return [number or seat.number for seat, number in matches]
    return [number or "" for _, number in matches]


def renumbered(table: Table, numbers: Iterable[str]) -> Table:
    seats = (seat._replace(number=number) for seat, number in zip(table.seats, numbers, strict=True))
    match table:
        case Sheet():
            pairings = [
                each._replace(black=next(seats), white=each.white and next(seats)) for each in table.pairings
            ]
            return replace(table, pairings=pairings)
        case Ranking():
            return replace(table, lines=[line._replace(seat=next(seats)) for line in table.lines])
        case Entries():
            return replace(table, seats=list(seats))


def repeated_numbers(table: Table) -> dict[str, list[str]]:
    """With the names that stand by each."""
    names = defaultdict(list)
    for seat in table.seats:
        names[seat.number].append(seat.name)
    return {number: each for number, each in names.items() if number and len(each) > 1}
