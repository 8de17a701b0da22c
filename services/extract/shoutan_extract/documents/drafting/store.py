"""Keeping a reading as the tournament's draft, without undoing what the organiser has changed."""

from typing import Any

from shoutan_common.db import Transaction
from shoutan_common.runtime import Runtime
from shoutan_common.tables.rulebooks import Draft
from shoutan_common.tables.tournaments import Tournament
from shoutan_extract.documents.drafting import shown
from shoutan_tournament.changes import begin_change
from shoutan_tournament.drafts import Finding, Place, apply, current_values
from shoutan_tournament.rulebooks import store_rulebook

MAX_CHANGED_LINES = 20


async def store_draft(runtime: Runtime, tx: Transaction, draft: Draft) -> list[str]:
    """Returns everything that the organiser should know."""
    tournament_id = draft.tournament_id
    await begin_change(tx, tournament_id)
    published = bool(await tx.find(Tournament, Tournament.id == tournament_id, Tournament.published))
    earlier = await tx.find(Draft, Draft.tournament_id == tournament_id)
    old, new = _by_place(earlier), _by_place(draft)
    gone = {place: Finding(group=each.group, field=each.field) for place, each in old.items()}
    current = await current_values(tx, tournament_id)

    writes, waiting = [], []
    for place, finding in (gone | new).items():
        before, now = old[place].value if place in old else None, _unset_as_none(current.get(place))
        if earlier and finding.value != before:
            draft.changes.append(f"{finding.label}：{shown(before)} → {shown(finding.value)}")
        if finding.value in (before, now) or (finding.field == "name" and not finding.value):
            continue
        # On a published tournament, what only the model read waits for a person.
        if now == before and (finding.by_code or not published):
            writes.append(finding)
        elif finding.field != "name":
            waiting.append(finding.label)
    await apply(runtime, tx, tournament_id, writes)

    if earlier:
        draft.source_key = draft.source_key or earlier.source_key
        draft.source_url = draft.source_url or earlier.source_url
        draft.changes += _changed_lines(earlier.snapshot, draft.snapshot)
    await tx.put(draft)
    await store_rulebook(runtime, tx, tournament_id, draft.snapshot)

    warnings = draft.warnings + [warning for finding in new.values() for warning in finding.warnings]
    if waiting:
        warnings.append(f"这些内容与赛事现有的不同，没有自动写入，请核对后采用：{'、'.join(waiting)}。")
    return list(dict.fromkeys(warnings)) + [f"有变化：{change}" for change in draft.changes]


def _by_place(draft: Draft | None) -> dict[Place, Finding]:
    return {each.place: each for each in map(Finding.model_validate, draft.findings if draft else [])}


def _unset_as_none(value: Any) -> Any:
    return None if value is False else value


def _changed_lines(before: str, after: str) -> list[str]:
    old, new = (dict.fromkeys(text.replace("。", "。\n").splitlines()) for text in (before, after))
    changes = [f"删去“{line[:200]}”" for line in old if line and line not in new]
    changes += [f"新增“{line[:200]}”" for line in new if line and line not in old]
    if len(changes) > MAX_CHANGED_LINES:
        changes[MAX_CHANGED_LINES:] = [f"另有 {len(changes) - MAX_CHANGED_LINES} 处"]
    return changes
