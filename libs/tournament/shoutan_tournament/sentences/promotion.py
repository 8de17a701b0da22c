"""Whether a player is promoted. The official list overrides the outlook."""

from shoutan_common.tables.tournaments import Promotion
from shoutan_tournament.rules.prospects import Outlook, Prospect
from shoutan_tournament.rules.spelling import name_key
from shoutan_tournament.sentences.promotion_rules import rule, without_outlook
from shoutan_tournament.views import GroupView, PlayerView

OFFICIAL = "最终以主办方公布的名单为准。"


def promotion_line(group: GroupView) -> str:
    if group.promotions:  # The line of a finished event is a fact. An estimate has nothing left to say.
        line = rule(group) if group.outlook and group.outlook.finished else ""
        return f"{group.name}的官方晋升名单已公布，共{len(group.promotions)}人，以名单为准。{line}"
    return rule(group) + OFFICIAL if group.outlook else without_outlook(group)


def prospect(player: PlayerView) -> str:
    group, outlook, own = player.group, player.group.outlook, player.prospect
    if official := _official(player):
        return official
    if outlook is None or own is None:
        return without_outlook(group)
    return f"{player.name}{_verdict(player, own, outlook)}{rule(group)}{OFFICIAL}"


def chance(value: float) -> str:
    """An estimate never reads as a certainty, nor as more exact than it is."""
    if value < 0.05:
        return "不到5%"
    return "95%以上" if value > 0.95 else f"约{round(value * 20) * 5}%"


def _official(player: PlayerView) -> str | None:
    if player.promotion:
        return f"{player.name}在官方晋升名单上{_grades(player.promotion)}。"
    group = player.group
    for row in group.tournament.promotions:
        if row.number is None and row.group_id in (None, group.id) and name_key(row.name) == player.name_key:
            field = group.players.values() if row.group_id else group.tournament.players
            if sum(each.name_key == player.name_key for each in field) > 1:
                return f"官方晋升名单上有“{row.name}”{_grades(row)}，但有同名棋手，请向主办方确认是哪一位。"
            return f"官方晋升名单上有“{row.name}”{_grades(row)}，与这位棋手同名。"
    return f"{player.name}不在{group.name}已公布的官方晋升名单上。" if group.promotions else None


def _grades(row: Promotion) -> str:
    if not row.to_grade:
        return ""
    return f"（由{row.from_grade}升为{row.to_grade}）" if row.from_grade else f"（升为{row.to_grade}）"


def _verdict(player: PlayerView, own: Prospect, outlook: Outlook) -> str:
    if own.status == "impossible" and outlook.finished:
        return "按现有成绩未能晋升。"
    if own.status == "impossible":
        return "按现有成绩，无论余下的对局结果如何，都已无法晋升。"
    if own.status == "certain":
        hope = f"，还有可能{own.hope}" if own.award and own.hope else ""
        how = f"：{own.award}{hope}" if own.award else "（至少可得女子名额）"
        return f"按现有成绩已确定达到晋升条件{how}。"
    return f"能否晋升还不确定。{_chances(own) or _obstacle(player, own, outlook)}{_sex_unknown(player, own)}"


def _chances(own: Prospect) -> str:
    match own.chances:
        case []:
            return ""
        case [only]:
            return f"本人的对局已下完，要看其他对局的结果，模拟估计机会{chance(only)}。"
    steps = [f"再胜{wins}局{chance(each)}" for wins, each in enumerate(own.chances)]
    return f"还有{len(steps) - 1}局未出结果，模拟估计的机会：{'，'.join(steps)}。这只是估计。"


def _obstacle(player: PlayerView, own: Prospect, outlook: Outlook) -> str:
    promotion = player.group.rules.promotion
    if not own.hope:
        return "只剩女子名额这一种可能。"
    by_sex = promotion and any(tier.sex for tier in promotion.tiers)
    if by_sex and not all(each.sex for each in player.group.players.values()):
        return "名额分男女，而名单上的性别不全。"
    if outlook.finished:
        return "现有的成绩分不出是否在名额之内，要由主办方确定。"
    return "最新一轮的对阵表上没有这位棋手，无法估计机会。" if player.withdrawn else ""


def _sex_unknown(player: PlayerView, own: Prospect) -> str:
    if not own.girl_place or player.sex:
        return ""
    counted = "，上面的估计没有算入" if own.chances else ""
    return f"名单上没有写性别：如果是女棋手，还可能得到女子名额{counted}。"
