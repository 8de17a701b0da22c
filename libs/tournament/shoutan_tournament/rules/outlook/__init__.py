"""Who is promoted: proved where it can be, and estimated where it cannot."""

from shoutan_tournament.rules.event import Event
from shoutan_tournament.rules.outlook.field import Field
from shoutan_tournament.rules.outlook.proof import prove
from shoutan_tournament.rules.prospects import Line, Outlook, Quota
from shoutan_tournament.rules.regulations import Tier


def work_out(event: Event) -> Outlook | None:
    """None until there are rules and players, and when more rounds were played than the rules allow."""
    rules = event.rules
    if not (rules.rounds and rules.scoring and rules.ranking and rules.promotion):
        return None
    field = Field(event, rules.rounds, rules.ranking, rules.promotion)
    if event.last_round > rules.rounds or not field.runners:
        return None

    finished = field.finished or field.final_standings is not None
    outlook = Outlook(prospects=prove(field), quotas=field.quotas, finished=finished)
    if len(field.present) < (field.rule.min_players or 0):
        return outlook
    sexes_known = all(each.player.sex for each in field.runners.values())
    countable = sexes_known or not any(tier.sex for tier in field.rule.tiers)
    if finished:
        for tier, quota in zip(field.rule.tiers, outlook.quotas, strict=True):
            if quota and (sexes_known or not tier.sex):
                quota.line = _final_line(field, tier, quota)
    elif countable and field.rule.tiers:
        _add_estimates(field, outlook)
    return outlook


def _add_estimates(field: Field, outlook: Outlook) -> None:
    from shoutan_tournament.rules.outlook.estimates import estimate  # numpy is slow to load.

    chances, lines = estimate(field)
    for number, prospect in outlook.prospects.items():
        if prospect.status == "open":
            prospect.chances = chances.get(number, [])
    for position, quota in enumerate(outlook.quotas):
        if quota:
            quota.line = lines.get(position)


def _final_line(field: Field, tier: Tier, quota: Quota) -> Line | None:
    standings = field.final_standings
    pool = {number for number, each in field.runners.items() if tier.sex in (None, each.player.sex)}
    rows = [row for row in (standings.rows if standings else ()) if row.number in pool]
    if not 0 < quota.fewest <= len(rows):
        return None
    last = rows[quota.fewest - 1]
    figure = getattr(last, field.ranking[0], None)
    missed = sum(row.points == last.points and row.rank > last.rank for row in rows[quota.most :])
    return None if figure is None else Line(figure=figure, points=last.points, estimated=False, missed=missed)
