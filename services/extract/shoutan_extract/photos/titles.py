"""Settles which group a table is of, from its title or, failing that, from its players."""

from collections.abc import Sequence

from shoutan_extract.photos.findings import Findings, Place
from shoutan_extract.photos.roster import Roster
from shoutan_extract.sheets.tables import Pairings, Table
from shoutan_extract.sheets.titles import read_title
from shoutan_tournament.rules.spelling import group_key

UNCLEAR_TITLE = "标题看不清，请核对组别和轮次"


def check_title(table: Table, rosters: Sequence[Roster], findings: Findings) -> Roster:
    """The table's roster. An unclear title is believed if it names the next round of the players' group."""
    unclear = _unclear_titles(table, findings)
    roster = _roster_of(table, rosters, is_clear=not unclear)
    follows = table.round is None or table.round - 1 == max(roster.rounds, default=0)
    for place in unclear:
        if not (roster.players and follows):
            findings.doubt(place, UNCLEAR_TITLE)
        elif table.group and not _same(table.group, roster.group):
            _mend_group(place, table.group, roster.group, findings)
    return roster


def _mend_group(place: Place, seen: str, group: str, findings: Findings) -> None:
    text = findings.cell(place).text
    mended = text.replace(seen, group)
    if seen in text and _same(read_title([mended]).group, group):
        findings.mend(place, mended, "名单")
    else:
        findings.doubt(place, UNCLEAR_TITLE)


def _roster_of(table: Table, rosters: Sequence[Roster], is_clear: bool) -> Roster:
    if not isinstance(table, Pairings):
        return Roster()
    named = next((roster for roster in rosters if _same(table.group, roster.group)), Roster())
    if table.group and is_clear:
        return named
    fitting = [roster for roster in rosters if roster.has_most_of(table.seats)]
    return fitting[0] if len(fitting) == 1 else named


def _unclear_titles(table: Table, findings: Findings) -> list[Place]:
    said = {table.group, table.round} - {None}
    return [
        (row, column)
        for row, cells in enumerate(findings.reading.rows)
        for column, cell in enumerate(cells)
        if cell.doubtful and said.intersection(read_title([cell.text]))
    ]


def _same(group: str | None, other: str) -> bool:
    return group is not None and group_key(group) == group_key(other)
