"""From all that was said about a group to its players, games and results.

Nothing is ever patched in place: the record is derived afresh from the sources. So their order matters only
where one corrects another, and undoing an import is leaving its sources out.
"""

from collections.abc import Sequence

from shoutan_tournament.rules.reconcile import (
    attendance,
    checks,
    identity,
    mistyped,
    rankings,
    results,
    rounds,
)
from shoutan_tournament.rules.reconcile.numbering import with_numbers
from shoutan_tournament.rules.reconcile.record import Finding, Player, Record
from shoutan_tournament.rules.reconcile.sources import Source
from shoutan_tournament.rules.regulations import Scoring


def reconcile(sources: Sequence[Source], scoring: Scoring | None = None) -> Record:
    """`sources` are oldest first. Without a `scoring`, the one that best explains the sheets is used."""
    sources, strangers = with_numbers(sources)
    return _reconcile(sources, scoring, strangers)


def _reconcile(sources: Sequence[Source], scoring: Scoring | None, noted: list[Finding]) -> Record:
    written, entered = identity.people_as_written(sources), identity.entered(sources)
    posted, clashes = rounds.merge_sheets(sources)
    published = rankings.gather(sources, posted)

    rolls = mistyped.rolls_of(posted, published, entered)
    right_numbers, doubles = mistyped.find_mistyped(written, rolls)
    if right_numbers:
        corrected = [mistyped.corrected(each, right_numbers) for each in sources]
        return _reconcile(corrected, scoring, noted + doubles)

    people = identity.renamed(written, sources)
    paired, one_sided = rankings.add_meetings(posted, published, people)
    incomplete = attendance.incomplete_rounds(paired, entered)
    missing = {finding.round for finding in incomplete}
    settled = results.settle(paired, published, sources, people, missing, scoring)

    numbers = entered.union(published.lines, *(each.seated for each in paired.values()))
    gone = attendance.withdrawn(numbers, paired, missing)
    players = [
        Player.of(people[number], number in gone, published.line(number)) for number in sorted(numbers)
    ]
    findings = [
        *dict.fromkeys(noted + doubles),
        *clashes,
        *one_sided,
        *incomplete,
        *settled.findings,
        *checks.repeated_pairings(settled.games, people),
        *checks.misspelt_names(paired, published, people),
    ]
    return Record(players, settled.games, missing, settled.scoring, published.round, findings)
