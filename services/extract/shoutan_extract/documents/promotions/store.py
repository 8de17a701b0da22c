"""Storing the official list, with each name linked to a player only where it can mean no other."""

from uuid import UUID

from sqlmodel import col, delete, insert

from shoutan_common.db import Transaction
from shoutan_common.messages.imports import ImportFile
from shoutan_common.tables.tournaments import Group, Player, Promotion
from shoutan_extract.documents.promotions.entries import Entry
from shoutan_tournament.changes import begin_change
from shoutan_tournament.promotions import link


async def store_promotions(tx: Transaction, upload: ImportFile, entries: list[Entry]) -> list[str]:
    """Lists come group by group, and again when corrected: a new one replaces only the parts it restates."""
    await begin_change(tx, upload.tournament_id)
    groups = {each.id: each for each in await tx.find_all(Group, Group.tournament_id == upload.tournament_id)}
    players = await tx.find_all(Player, col(Player.group_id).in_(groups))
    rows = [
        Promotion(
            tournament_id=upload.tournament_id,
            import_id=upload.import_id,
            position=position,
            name=entry.name,
            from_grade=entry.heading.from_grade,
            to_grade=entry.heading.to_grade,
            note=entry.note,
            listed_group=upload.group or entry.heading.group,
        )
        for position, entry in enumerate(entries)
    ]
    seats = ((groups[each.group_id], each.number, each.name) for each in players)
    ambiguous = [row.name for row in link(rows, groups.values(), seats)]

    replaced = await _restated(tx, upload.tournament_id, rows)
    await tx.execute(delete(Promotion).where(col(Promotion.id).in_([row.id for row in replaced])))
    await tx.execute(insert(Promotion), [row.model_dump() for row in rows])

    unknown = [row.name for row in rows if not row.number and row.name not in ambiguous]
    removed = sorted({row.name for row in replaced} - {row.name for row in rows})
    notes = {
        "有同名棋手，没有对应到具体的人": ambiguous,
        "在对阵表里找不到，已照原样列出": unknown,
        "在先前的名单里而不在这一份里，已移除": removed,
    }
    return [f"这些姓名{what}：{'、'.join(dict.fromkeys(names))}。" for what, names in notes.items() if names]


async def _restated(tx: Transaction, tournament_id: UUID, rows: list[Promotion]) -> list[Promotion]:
    """Earlier lines with a new line's grades, in its group or in none."""
    parts = {(row.from_grade, row.to_grade, group) for row in rows for group in (row.group_id, None)}
    earlier = await tx.find_all(Promotion, Promotion.tournament_id == tournament_id)
    players = {(row.group_id, row.number) for row in rows if row.number}
    return [
        row
        for row in earlier
        if (row.from_grade, row.to_grade, row.group_id) in parts or (row.group_id, row.number) in players
    ]
