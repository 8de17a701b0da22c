"""Who is who. A player is a number; tables that lack numbers, or repeat one, are matched by name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import mode
from typing import TypeVar

from shoutan_tournament.rules.reconcile.record import Finding
from shoutan_tournament.rules.reconcile.sources import Entries, Ranking, Rename, Seat, Sheet, Source, Table
from shoutan_tournament.rules.spelling import name_key

People = Mapping[str, Seat]  # By number.

T = TypeVar("T")


def agreed_people(sources: Sequence[Source]) -> dict[str, Seat]:
    return renamed(people_as_written(sources), sources)


def people_as_written(sources: Sequence[Source]) -> dict[str, Seat]:
    """Each number as most tables give it. Any spreadsheet outweighs photos."""
    mentions: defaultdict[str, dict[tuple[bool, str, int], Seat]] = defaultdict(dict)
    for table in sources:
        if isinstance(table, Table):
            # A corrected table takes the vote of the one before it, and a tie goes to the earliest round.
            voter = (table.from_photo, table.kind, getattr(table, "round", None) or 0)
            for seat in table.seats:
                mentions[seat.number][voter] = seat
    mentions.pop("", None)
    return {number: _agreed(seats) for number, seats in mentions.items()}


def renamed(written: People, sources: Sequence[Source]) -> dict[str, Seat]:
    people = dict(written)
    for rename in sources:
        if isinstance(rename, Rename) and (known := people.get(rename.number)):
            people[rename.number] = known._replace(name=rename.name, team=rename.team or known.team)
    return people


def _agreed(mentions: Mapping[tuple[bool, str, int], Seat]) -> Seat:
    voters = sorted(mentions)
    seats = [mentions[voter] for voter in voters]
    if len({seat[:-1] for seat in seats}) == 1:
        return seats[0]._replace(points=None)
    best = seats[: sum(voter[0] == voters[0][0] for voter in voters)]
    return Seat(
        seats[0].number,
        mode(seat.name for seat in best),
        _commonest(seat.team for seat in best) or _commonest(seat.team for seat in seats),
        _commonest(seat.sex for seat in seats),
        _commonest(seat.grade for seat in seats),
    )


def _commonest(values: Iterable[T | None]) -> T | None:
    given = [value for value in values if value]
    return mode(given) if given else None


def entered(sources: Sequence[Source]) -> set[str]:
    lists = (source for source in sources if isinstance(source, Entries))
    return {seat.number for entries in lists for seat in entries.seats if seat.number}


def repeated_numbers(table: Table) -> dict[str, list[str]]:
    """With the names that stand by each."""
    names = defaultdict(list)
    for seat in table.seats:
        names[seat.number].append(seat.name)
    return {number: each for number, each in names.items() if number and len(each) > 1}


class Directory:
    def __init__(self, people: People) -> None:
        self.people = people
        self._by_name = defaultdict(list)
        for person in people.values():
            self._by_name[name_key(person.name)].append(person)

    def number_of(self, seat: Seat) -> str | None:
        """The one player whom this name, or else this name and team, can mean."""
        namesakes = self._by_name.get(name_key(seat.name), [])
        if any(person.number == seat.number for person in namesakes):
            return seat.number
        if len(namesakes) > 1:
            namesakes = [person for person in namesakes if person.team == seat.team]
        return namesakes[0].number if len(namesakes) == 1 else None


def with_numbers(sources: Sequence[Source]) -> tuple[list[Source], list[Finding]]:
    """The same sources with every seat numbered, but for those in lists that match no player."""
    doubtful = [isinstance(source, Table) and _needs_matching(source) for source in sources]
    numbered, findings = list(sources), list[Finding]()
    # Sheets come first, so that lists are matched to the players who really sit down.
    for kind in (Sheet, Ranking, Entries):
        waiting = [(i, each) for i, each in enumerate(sources) if doubtful[i] and isinstance(each, kind)]
        if not waiting:
            continue
        known = agreed_people([each for i, each in enumerate(numbered) if not doubtful[i]])
        directory = Directory(known or agreed_people([each for each in sources if isinstance(each, Entries)]))
        for i, table in waiting:
            assert isinstance(table, Table)
            numbers = _listed_numbers(table, directory) if kind is Entries else _numbers(table, directory)
            numbered[i], doubtful[i] = renumbered(table, numbers), False
            findings += [
                Finding(getattr(table, "round", None), _unmatched(seat, number))
                for seat, number in zip(table.seats, numbers, strict=True)
                if known and (not number or (number != seat.number and number not in directory.people))
            ]
    return numbered, findings


def _unmatched(seat: Seat, stand_in: str) -> str:
    return f"{seat.name}对应不到唯一的已有选手，{'已按新选手记录' if stand_in else '没有采用这一行'}。"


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
            numbers.append(
                f"{seat.name}（{seat.team}）" if seat.team and len(teams[seat.name]) > 1 else seat.name
            )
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
