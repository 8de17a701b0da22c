"""Who is who. A player is a number, and has the name that most tables give."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import mode
from typing import TypeVar

from shoutan_tournament.rules.reconcile.sources import Entries, Rename, Seat, Source, Table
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
