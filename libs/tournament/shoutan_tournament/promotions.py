"""Which player a line of the official list means."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from shoutan_common.tables.tournaments import Group, Promotion
from shoutan_tournament.rules.spelling import group_key, name_key

Seat = tuple[Group, str, str]  # With a player's number and name.


def link(rows: Sequence[Promotion], groups: Iterable[Group], seats: Iterable[Seat]) -> list[Promotion]:
    """Links the lines that can mean one player alone, and returns those that may mean several."""
    ids = {group.key: group.id for group in groups}
    namesakes = defaultdict(list)
    for group, number, name in seats:
        namesakes[name_key(name)].append((group, number))
    listed = Counter((name_key(row.name), row.listed_group, row.from_grade) for row in rows)

    ambiguous = []
    for row in (each for each in rows if each.number is None):
        if row.listed_group and not row.group_id:
            row.group_id = ids.get(group_key(row.listed_group))
        found = [(group, number) for group, number in namesakes[name_key(row.name)] if _fits(row, group)]
        if len(found) == 1 and listed[name_key(row.name), row.listed_group, row.from_grade] == 1:
            row.group_id, row.number = found[0][0].id, found[0][1]
        elif found:
            ambiguous.append(row)
    return ambiguous


def _fits(row: Promotion, group: Group) -> bool:
    """One who rises from 2段 did not play in 1段组, even if 2段组 has no sheets yet."""
    if row.listed_group:
        return group.id == row.group_id
    from_dan = row.from_grade and row.from_grade.endswith("段")
    of_one_grade = re.fullmatch(r"\d段组|定段组|.*级组", group.key)
    return not (from_dan and of_one_grade) or group.key == f"{row.from_grade}组"
