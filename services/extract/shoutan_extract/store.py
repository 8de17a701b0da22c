"""A file's tables go live together, or not at all."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar
from uuid import UUID

from sqlalchemy import any_, bindparam
from sqlmodel import col, select

from shoutan_common.db import Transaction
from shoutan_common.errors import InvalidInput
from shoutan_common.messages.imports import ImportFile
from shoutan_common.runtime import Runtime
from shoutan_common.tables.tournaments import Group, Player
from shoutan_extract.as_sources import as_source
from shoutan_extract.contents import Tables
from shoutan_tournament.changes import begin_change, ensure_group
from shoutan_tournament.rules.reconcile.review import differences, is_mostly
from shoutan_tournament.rules.reconcile.sources import Entries, Ranking, Seat, Sheet, Source, Table
from shoutan_tournament.sources import add_sources, load_sources

T = TypeVar("T")

_NAMESAKES = (
    select(Group.name, Player.number, Player.name)
    .join(Player)
    .where(Group.tournament_id == bindparam("tournament_id"), col(Player.name) == any_(bindparam("names")))
)


@dataclass
class NeedsReview(Exception):
    summary: str
    differences: list[str]


async def store_tables(
    runtime: Runtime, tx: Transaction, upload: ImportFile, contents: Tables
) -> tuple[str, list[str]]:
    """Returns a summary and warnings. Raises `NeedsReview`, unless the organiser has accepted the file."""
    await begin_change(tx, upload.tournament_id)
    summary, warnings, doubts = [], contents.warnings, list(contents.review.differences)
    by_group = await _by_group(tx, upload, contents)
    for group, new in by_group:
        earlier = await load_sources(tx, group.id)
        found = await asyncio.to_thread(_differences, earlier, new)
        for table in new:
            if other := await _other_group(tx, group, table):
                found.append(f"表中的选手大多已在{other}，请确认组别是不是{group.name}。")
        notes = await add_sources(runtime, tx, upload.import_id, group, earlier, list(new))
        label = f"{group.name}：" if len(by_group) > 1 else ""
        doubts += [label + line for line in found]
        warnings += [label + line for line in notes]
        summary += [group.name + _summary(table) for table in new]

    if (doubts or contents.review.cells) and not upload.accepted:
        raise NeedsReview("；".join(summary), doubts)
    return "；".join(summary), doubts + warnings


def _differences(earlier: list[Source], new: list[Table]) -> list[str]:
    return [line for count, table in enumerate(new) for line in differences(table, [*earlier, *new[:count]])]


async def _by_group(tx: Transaction, upload: ImportFile, contents: Tables) -> list[tuple[Group, list[Table]]]:
    tables = contents.tables
    names = _overridden([table.group for table in tables], upload.group)
    rounds = _overridden([table.round for table in tables], upload.round)
    groups: dict[UUID, tuple[Group, list[Table]]] = {}
    for table, name, round_number in zip(tables, names, rounds, strict=True):
        source = as_source(table, round_number, upload.whole_round, from_photo=upload.grids_id is not None)
        name = name or await _only_group_of(tx, upload.tournament_id, source)
        group = await ensure_group(tx, upload.tournament_id, name)
        _, new = groups.setdefault(group.id, (group, []))
        _add_page(new, source)
    return list(groups.values())


def _overridden(stated: Sequence[T | None], given: T | None) -> list[T | None]:
    """What the sender gives overrides the file, but cannot fold its several groups or rounds into one."""
    several = len(set(stated) - {None}) > 1
    return [(each or given) if several else (given or each) for each in stated]


def _add_page(tables: list[Table], new: Table) -> None:
    """Within one file, tables of the same round are its pages, and none may silently replace another."""
    for index, old in enumerate(tables):
        if isinstance(old, Sheet) and isinstance(new, Sheet) and old.round == new.round:
            printed = set(old.pairings)
            pairings = old.pairings + [each for each in new.pairings if each not in printed]
            tables[index] = replace(old, pairings=pairings, rows_unread=old.rows_unread or new.rows_unread)
            return
    tables.append(new)


async def _only_group_of(tx: Transaction, tournament_id: UUID, table: Table) -> str:
    """For a page without a title."""
    names = await _groups_of(tx, tournament_id, table)
    if len(names) != 1:
        raise InvalidInput("看不出这张表是哪个组的，请在上传时指定组别。")
    return names[0]


async def _other_group(tx: Transaction, group: Group, table: Table) -> str | None:
    names = await _groups_of(tx, group.tournament_id, table)
    return names[0] if names and group.name not in names else None


async def _groups_of(tx: Transaction, tournament_id: UUID, table: Table) -> list[str]:
    """The groups that already have most of a table's players."""
    wanted = {"tournament_id": tournament_id, "names": [seat.name for seat in table.seats]}
    rosters: defaultdict[str, dict[str, Seat]] = defaultdict(dict)
    for group, number, name in await tx.rows(_NAMESAKES, wanted):
        rosters[group][number] = Seat(number, name)
    return [group for group, people in rosters.items() if is_mostly(table, people)]


def _summary(table: Table) -> str:
    match table:
        case Sheet():
            return f"第{table.round}轮，{len(table.pairings)}台"
        case Ranking():
            return f"成绩表，{len(table.lines)}人"
        case Entries():
            return f"报名表，{len(table.seats)}人"
