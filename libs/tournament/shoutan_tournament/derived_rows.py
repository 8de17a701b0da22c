"""Brings a group's players, rounds and games into line with its record, writing only what differs."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import bindparam, delete, insert, select
from sqlmodel import SQLModel

from shoutan_common.db import Transaction
from shoutan_common.tables import now
from shoutan_common.tables.imports import FindingRow
from shoutan_common.tables.tournaments import GameRow, Player, RoundRow
from shoutan_tournament.rules.reconcile import record as derived

Row = tuple[Any, ...]


async def write_record(tx: Transaction, group_id: UUID, record: derived.Record) -> list[int]:
    """Returns the rounds whose pairings are new or have changed."""
    rounds = {game.round for game in record.games}
    await _replace(tx, Player, group_id, derived.Player._fields, record.players)
    before = await _replace(tx, GameRow, group_id, derived.Game._fields, record.games)
    differing = before.symmetric_difference(record.games)
    changed = _pairings(differing & before) ^ _pairings(differing - before)
    paired_anew = sorted(rounds & {pairing[0] for pairing in changed})

    kept = await tx.find_all(RoundRow, RoundRow.group_id == group_id)
    posted = {each.number: each.posted_at for each in kept} | dict.fromkeys(paired_anew, now())
    rows = [(number, posted.get(number, now()), number in record.incomplete_rounds) for number in rounds]
    await _replace(tx, RoundRow, group_id, ("number", "posted_at", "incomplete"), rows)
    return paired_anew


async def write_findings(tx: Transaction, group_id: UUID, findings: Iterable[derived.Finding]) -> set[str]:
    """Returns the texts of those that it had before."""
    rows = [(position, *finding) for position, finding in enumerate(findings)]
    return {
        text for *_, text in await _replace(tx, FindingRow, group_id, ("position", "round", "text"), rows)
    }


def _pairings(rows: Iterable[Row]) -> set[Row]:
    games = map(derived.Game._make, rows)
    return {(game.round, game.board, game.black, game.white, game.colours_known) for game in games}


async def _replace(
    tx: Transaction, model: type[SQLModel], group_id: UUID, fields: Sequence[str], rows: Collection[Row]
) -> set[Row]:
    """Make these the group's rows, and return those that it had."""
    table = SQLModel.metadata.tables[str(model.__tablename__)]
    of_group = table.c.group_id == group_id
    had = {tuple(row) for row in await tx.rows(select(*(table.c[name] for name in fields)).where(of_group))}
    if stale := had.difference(rows):
        by_key = [column == bindparam(column.name) for column in table.primary_key if column.name in fields]
        await tx.execute(delete(table).where(of_group, *by_key), _named(fields, stale))
    if fresh := [row for row in rows if row not in had]:
        await tx.execute(insert(table).values(group_id=group_id), _named(fields, fresh))
    return had


def _named(fields: Sequence[str], rows: Iterable[Row]) -> list[dict[str, Any]]:
    return [dict(zip(fields, row, strict=True)) for row in rows]
