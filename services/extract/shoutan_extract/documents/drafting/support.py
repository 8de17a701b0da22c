"""Whether a quote bears out a group's rule."""

import re
from collections.abc import Callable
from fractions import Fraction

from shoutan_extract.documents.evidence import counts, letters, plain, shares
from shoutan_tournament.rules.regulations import Criterion, PromotionRule, Ranking, Rounding, Scoring, Tier

# Patterns here are matched against `plain` text, where numerals are digits.
CRITERIA: dict[Criterion, str] = {
    "total_score": "总得分",
    "best_beaten": "所胜对手的?(?:最高|积分)(?:积?分)?",
    "opponent_points": "对手积?分|小分",
    "progressive_points": "累进分",
    "points": "积分(?!编排|循环|制)|大分",
    "wins": "胜局|胜场|胜盘",
    "head_to_head": "直胜|相互间?的?(?:胜负|比赛|对局)|两人之?间",
}
ROUNDINGS: dict[Rounding, str] = {
    "half_up": "4舍5入",
    "up": "进1|进位|向上取整|只入不舍|不足1人按1人",
    "down": "舍去|舍尾|去尾|向下取整|只舍不入|小数不计",
}
NO_PROMOTION = "不(?:予|设|进行|参与)?[升定晋]"


def rounds(value: int, quote: str, group: str) -> bool:
    return value in _own(lambda text: counts(text, "轮"), quote, group)


def fee(value: float, quote: str, group: str) -> bool:
    if not value and re.search("免|不收", quote):
        return True
    return Fraction(str(value)) in _own(lambda text: counts(text, "元"), quote, group)


def scoring(value: Scoring, quote: str, _: str) -> bool:
    usual = Scoring(win=value.win)
    pairs = (value.for_draw, usual.for_draw), (value.for_bye, usual.for_bye)
    stated = [value.win, *(points for points, default in pairs if points != default)]
    lowest = value.bye_opponent == "lowest"
    return set(map(Fraction, stated)) <= counts(quote, "分") and ("最低" in quote or not lowest)


def criteria_in(text: str) -> list[str]:
    """In the order in which `plain` text names them."""
    any_of_them = "|".join(f"(?P<{criterion}>{words})" for criterion, words in CRITERIA.items())
    return [str(found.lastgroup) for found in re.finditer(any_of_them, text)]


def ranking(value: Ranking, quote: str, _: str) -> bool:
    named = iter(criteria_in(plain(quote)))
    return all(criterion in named for criterion in value)


def promotion(value: PromotionRule, quote: str, group: str) -> bool:
    text, girl = plain(quote), value.girl_place
    return all(
        [
            *(_tier(tier, quote, group) for tier in value.tiers),
            value.tiers or re.search(NO_PROMOTION, text),
            re.search(ROUNDINGS.get(value.rounding, ""), text),
            not girl or ("女" in text and Fraction(girl.min_points) in counts(text, "分") | {Fraction()}),
            not value.min_players or value.min_players in counts(text, "[人名]"),
        ]
    )


def _tier(tier: Tier, quote: str, group: str) -> bool:
    text = plain(quote)
    if tier.min_wins is None or tier.min_wins in counts(text, r"[局盘场轮胜]|[-至到、]\d+[局盘场轮胜]"):
        wins = True
    else:
        wins = bool(re.search("全胜" if tier.min_wins else "其[余他]|均|全部", text))
    return all(
        [
            wins,
            tier.share is None or tier.share in _own(shares, quote, group),
            tier.top is None or tier.top in _own(_places, quote, group),
            tier.sex is None or ("男" if tier.sex == "male" else "女") in text,
            counts(tier.award) <= counts(text),
            set(letters(plain(tier.award))) <= set(letters(text) + "晋升定为至到"),
        ]
    )


def _places(text: str) -> set[Fraction]:
    return counts(re.sub("冠军", "1名", text), "[名位人]")


def _own(read: Callable[[str], set[Fraction]], quote: str, group: str) -> set[Fraction]:
    """Where a sentence gives several groups their figures, only this group's own count."""
    figures: set[Fraction] = set()
    for after in re.split(rf"(?<![\d升-]){re.escape(plain(group))}", plain(quote))[1:]:
        figures |= read(after.partition("组")[0])
    return figures or read(quote)
