"""A number that was mistyped as an unused one must not make a second player."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from shoutan_tournament.rules.reconcile.identity import People
from shoutan_tournament.rules.reconcile.numbering import renumbered
from shoutan_tournament.rules.reconcile.rankings import Published
from shoutan_tournament.rules.reconcile.record import Finding
from shoutan_tournament.rules.reconcile.rounds import Rounds
from shoutan_tournament.rules.reconcile.sources import Ranking, Rename, ResultCorrection, Seat, Source


class Roll(NamedTuple):
    """The numbers in one round or list, where nobody stands twice."""

    round: int | None
    numbers: Set[str]


def rolls_of(rounds: Rounds, published: Published, entered: Set[str]) -> list[Roll]:
    return [
        *(Roll(number, each.seated.keys()) for number, each in rounds.items()),
        *(Roll(number, lines.keys()) for number, lines in published.ranked.items()),
        Roll(None, entered),
    ]


def find_mistyped(people: People, rolls: Sequence[Roll]) -> tuple[dict[str, str], list[Finding]]:
    """The right number for each wrong one. Namesakes who are never on the same roll are one player."""
    if not (doubles := list(_doubles(people, rolls))):
        return {}, []
    unfamiliar = _with_many_strangers(rolls)
    right_numbers, findings = {}, []
    for person, original, own_rolls in doubles:
        text = f"{person.name}有时是{original.number}号，有时是{person.number}号"
        if own_rolls.isdisjoint(unfamiliar):
            right_numbers[person.number] = original.number
            text += f"，现按{original.number}号一人记录"
        else:
            text += "，现按两人记录"
        findings.append(Finding(rolls[min(own_rolls)].round, f"{text}，请核对编号。"))
    return right_numbers, findings


def _doubles(people: People, rolls: Sequence[Roll]) -> Iterator[tuple[Seat, Seat, set[int]]]:
    """Each with its original and its own rolls. The original is on more rolls, or else on the earliest."""
    names = Counter(person.name for person in people.values())
    seen_on = {
        person: {index for index, roll in enumerate(rolls) if person.number in roll.numbers}
        for person in people.values()
        if names[person.name] > 1
    }
    seen = sorted(filter(seen_on.get, seen_on), key=lambda each: (-len(seen_on[each]), min(seen_on[each])))
    originals: defaultdict[str, list[Seat]] = defaultdict(list)
    for person in seen:
        apart = [each for each in originals[person.name] if seen_on[each].isdisjoint(seen_on[person])]
        match [each for each in apart if each.team == person.team or not (each.team and person.team)]:
            case [original]:
                seen_on[original] |= seen_on[person]
                yield person, original, seen_on[person]
            case _:
                originals[person.name].append(person)


def _with_many_strangers(rolls: Sequence[Roll]) -> set[int]:
    """Such a roll is a page of other players, and one of them may be a true namesake."""
    sightings = Counter(number for roll in rolls for number in roll.numbers)
    strangers = {number for number, count in sightings.items() if count == 1}
    return {
        index for index, (_, numbers) in enumerate(rolls) if len(numbers & strangers) > 1 + len(numbers) / 10
    }


def corrected(source: Source, right_numbers: Mapping[str, str]) -> Source:
    def right(number: str) -> str:
        return right_numbers.get(number, number)

    match source:
        case Rename():
            return replace(source, number=right(source.number))
        case ResultCorrection():
            return replace(source, black=right(source.black), white=right(source.white))
        case Ranking():
            lines = []
            for line in source.lines:
                met = (
                    each._replace(opponent=each.opponent and right(each.opponent)) for each in line.meetings
                )
                lines.append(line._replace(meetings=tuple(met)))
            source = replace(source, lines=lines)
    return renumbered(source, (right(seat.number) for seat in source.seats))
