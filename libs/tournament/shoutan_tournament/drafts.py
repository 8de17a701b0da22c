"""Values read from regulations, and how they reach the tournament and its groups."""

from collections.abc import Iterable
from datetime import date
from typing import Any
from uuid import UUID

from pydantic import BaseModel
from sqlmodel import col, update

from shoutan_common.db import Queries, Transaction
from shoutan_common.runtime import Runtime
from shoutan_common.tables.tournaments import Group, Tournament
from shoutan_tournament.changes import ensure_group, group_changed
from shoutan_tournament.rules.spelling import group_key
from shoutan_tournament.sources import rebuild_group

LABELS = {
    "name": "名称",
    "category": "类别",
    "organiser": "主办单位",
    "start_date": "开始日期",
    "end_date": "结束日期",
    "registration_opens": "报名开始",
    "registration_deadline": "报名截止",
    "registration_until_full": "额满为止",
    "venue": "比赛地点",
    "hotel": "酒店",
    "contact": "联系方式",
    "rounds": "轮数",
    "fee": "报名费",
    "scoring": "计分",
    "ranking": "名次顺序",
    "promotion": "升段升级规则",
    "promotion_text": "升段升级原文",
}
TOURNAMENT_FIELDS = [field for field in LABELS if field in Tournament.model_fields]
GROUP_FIELDS = [field for field in LABELS if field in Group.model_fields]
DATE_FIELDS = ("registration_opens", "registration_deadline", "start_date", "end_date")  # In their order.

Place = tuple[str | None, str]  # A group's key, or None for the tournament, and a column.


class Finding(BaseModel):
    """One column's value as JSON, with the source's words that support it."""

    group: str | None = None
    field: str
    value: Any = None
    quote: str | None = None
    by_code: bool = False  # Read without the model's help.
    warnings: list[str] = []

    @property
    def place(self) -> Place:
        return self.group and group_key(self.group), self.field

    @property
    def label(self) -> str:
        return f"{self.group or ''}{LABELS[self.field]}"


async def current_values(db: Queries, tournament_id: UUID) -> dict[Place, Any]:
    """As JSON, to compare with findings."""
    values: dict[Place, Any] = {}
    for tournament in await db.find_all(Tournament, Tournament.id == tournament_id):
        values |= {(None, field): value for field, value in tournament.model_dump(mode="json").items()}
    for group in await db.find_all(Group, Group.tournament_id == tournament_id):
        values |= {(group.key, field): value for field, value in group.model_dump(mode="json").items()}
    return values


async def apply(runtime: Runtime, tx: Transaction, tournament_id: UUID, findings: Iterable[Finding]) -> None:
    """Write findings to their columns. The caller has begun the change."""
    columns: dict[str | None, dict[str, Any]] = {}
    for finding in findings:
        value = finding.value
        if finding.field in DATE_FIELDS:
            value = value and date.fromisoformat(value)
        elif finding.field == "registration_until_full":
            value = bool(value)
        columns.setdefault(finding.group, {})[finding.field] = value

    if own := columns.pop(None, None):
        await tx.execute(update(Tournament).where(col(Tournament.id) == tournament_id).values(own))
    for name, values in columns.items():
        group = await ensure_group(tx, tournament_id, str(name))
        await tx.execute(update(Group).where(col(Group.id) == group.id).values(values | {"name": group.name}))
        # Results are inferred from points, so they depend on the scoring.
        await (rebuild_group if "scoring" in values else group_changed)(runtime, tx, group.id)
