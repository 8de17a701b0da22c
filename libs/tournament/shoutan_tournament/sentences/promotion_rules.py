"""A group's promotion rule, its places and its line."""

from shoutan_tournament.rules.criteria import NAMES
from shoutan_tournament.rules.prospects import Line, Quota
from shoutan_tournament.rules.regulations import GirlPlace, Tier
from shoutan_tournament.views import GroupView

SEXES = {"male": "男子", "female": "女子", None: ""}


def without_outlook(group: GroupView) -> str:
    rules = group.rules
    if rules.promotion is None:
        if rules.promotion_text:
            return f"{group.name}的升段升级办法：“{rules.promotion_text}”。结果以主办方公布的为准。"
        return f"{group.name}还没有录入升段升级办法。"
    settings = {"轮数": rules.rounds, "计分办法": rules.scoring, "排名办法": rules.ranking}
    if unset := [name for name, value in settings.items() if not value]:
        why = f"主办方还没有设置{'、'.join(unset)}，暂时无法推算。"
    elif group.event.last_round > (rules.rounds or 0):
        why = f"已赛到第{group.event.last_round}轮，超过了设置的{rules.rounds}轮，无法推算。"
    else:
        why = "形势正在计算，请稍后再看。" if group.players else "还没有棋手名单，暂时无法推算。"
    return rule(group) + why


def rule(group: GroupView) -> str:
    """With its places and lines, where there is an outlook."""
    promotion = group.rules.promotion
    if promotion is None or not promotion.tiers:
        return f"{group.name}不升段升级。"
    quotas = group.outlook.quotas if group.outlook else [None] * len(promotion.tiers)
    tiers = list(zip(promotion.tiers, quotas, strict=True))
    parts = [f"{group.name}：{'；'.join(_tier(tier, quota) for tier, quota in tiers)}。"]
    for tier, quota in tiers:
        if quota and quota.line:
            name = f"{SEXES[tier.sex]}{tier.award}的" if len(tiers) > 1 else ""
            parts.append(_line(group, name, quota, quota.line))
    if promotion.rounding == "unstated" and any(quota and quota.fewest < quota.most for quota in quotas):
        parts.append("规程没有写明名额遇小数如何取整。")
    if promotion.girl_place:
        parts.append(_girl_place(promotion.girl_place))
    if promotion.min_players:
        parts.append(f"不足{promotion.min_players}人则不升段升级。")
    return "".join(parts)


def _tier(tier: Tier, quota: Quota | None) -> str:
    share = f"{tier.percent:g}%" if tier.percent else tier.fraction
    cut = f"前{share}" if share else f"前{tier.top}名" if tier.top else ""
    wins = f"至少胜{tier.min_wins}局" if tier.min_wins else ""
    terms = f"{SEXES[tier.sex]}{'且'.join(filter(None, [cut, wins])) or '其余棋手'}{tier.award}"
    if quota is None or not quota.entrants:
        return terms
    places = quota.fewest if quota.fewest == quota.most else f"{quota.fewest}至{quota.most}"
    return f"{terms}，{quota.entrants}人中有{places}个名额"


def _line(group: GroupView, name: str, quota: Quota, line: Line) -> str:
    leading = (group.rules.ranking or ("points",))[0]
    figure = f"{NAMES[leading]}{line.figure:{'.2f' if leading == 'total_score' else 'g'}}"
    points = "" if leading == "points" else f"（积{line.points:g}分）"
    if line.estimated:
        return (
            f"{name}分数线要赛完才能确定，模拟估计在{figure}{points}左右。"
            f"这只是估计，同积{line.points:g}分的棋手未必都能进入名额。"
        )
    warning = (
        f"只看积分不够：有{line.missed}人同样积{line.points:g}分，却排在名额之外。" if line.missed else ""
    )
    return f"{name}分数线是第{quota.fewest}名的{figure}{points}。{warning}"


def _girl_place(place: GirlPlace) -> str:
    lead = "如果没有女棋手晋升，" if place.only_if_none_promoted else "名额之外，"
    points = f"积分达到{place.min_points:g}分且" if place.min_points else ""
    return f"{lead}{points}名次最好的一名女棋手也可晋升，不占名额。"
