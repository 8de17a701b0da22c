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


class _Table:
    """A table's rows for one group, as tuples of these fields."""

    def __init__(self, model: type[SQLModel], fields: Sequence[str]) -> None:
        table = SQLModel.metadata.tables[str(model.__tablename__)]
        self._fields = ("group_id", *fields)
        self._select = select(*(table.c[name] for name in fields)).where(
            table.c.group_id == bindparam("group_id")
        )
        self._delete = delete(table).where(*(key == bindparam(key.name) for key in table.primary_key))
        self._insert = insert(table)

    async def read(self, tx: Transaction, group_id: UUID) -> set[Row]:
        return set(map(tuple, await tx.rows(self._select, {"group_id": group_id})))

    async def change(self, tx: Transaction, group_id: UUID, old: set[Row], new: Collection[Row]) -> None:
        stale, fresh = old.difference(new), [row for row in new if row not in old]
        for statement, rows in ((self._delete, stale), (self._insert, fresh)):
            if rows:
                await tx.execute(
                    statement, [dict(zip(self._fields, (group_id, *row), strict=True)) for row in rows]
                )

    async def replace(self, tx: Transaction, group_id: UUID, new: Collection[Row]) -> set[Row]:
        """Returns the rows that it had."""
        old = await self.read(tx, group_id)
        await self.change(tx, group_id, old, new)
        return old


_PLAYERS = _Table(Player, derived.Player._fields)
_GAMES = _Table(GameRow, derived.Game._fields)
_ROUNDS = _Table(RoundRow, ("number", "posted_at", "incomplete"))
_FINDINGS = _Table(FindingRow, ("position", "round", "text"))


async def write_record(tx: Transaction, group_id: UUID, record: derived.Record) -> list[int]:
    """Returns the rounds whose pairings are new or have changed."""
    await _PLAYERS.replace(tx, group_id, record.players)
    old_games, new_games = await _GAMES.replace(tx, group_id, record.games), set(record.games)
    changed = _pairings(old_games - new_games) ^ _pairings(new_games - old_games)
    rounds = {game.round for game in record.games}
    paired_anew = sorted(rounds & {number for number, *_ in changed})

    old_rounds = await _ROUNDS.read(tx, group_id)
    posted = {number: posted_at for number, posted_at, _ in old_rounds} | dict.fromkeys(paired_anew, now())
    new_rounds = [(number, posted[number], number in record.incomplete_rounds) for number in rounds]
    await _ROUNDS.change(tx, group_id, old_rounds, new_rounds)
    return paired_anew


async def write_findings(tx: Transaction, group_id: UUID, findings: Iterable[derived.Finding]) -> set[str]:
    """Returns the texts of those that it had before."""
    rows = [(position, *finding) for position, finding in enumerate(findings)]
    return {text for *_, text in await _FINDINGS.replace(tx, group_id, rows)}


def _pairings(rows: Iterable[Row]) -> set[Row]:
    games = map(derived.Game._make, rows)
    return {(game.round, game.board, game.black, game.white, game.colours_known) for game in games}
