"""What the bounds prove. A full tie proves nothing, since warnings and lots are on no sheet."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence, Set
from heapq import nlargest
from typing import NamedTuple

from shoutan_tournament.rules.outlook.bounds import Key, Reach, reaches
from shoutan_tournament.rules.outlook.field import Field
from shoutan_tournament.rules.prospects import Prospect, Quota
from shoutan_tournament.rules.regulations import GirlPlace, Sex, Tier


class Verdict(NamedTuple):
    """Numbers of players."""

    sure: Set[str] = frozenset()
    possible: Set[str] = frozenset()


def prove(field: Field) -> dict[str, Prospect]:
    needed = field.rule.min_players or 0
    prospects = {player.number: Prospect(status="impossible") for player in field.event.players}
    if not field.rule.tiers or (field.is_known and len(field.runners) < needed):
        return prospects
    if not field.is_known:
        return {number: Prospect(status="open", hope=field.rule.tiers[0].award) for number in prospects}

    cases = [_verdicts(field, reach) for reach in reaches(field)]
    if len(field.present) < needed:  # Nothing is sure until enough players have come.
        cases.append([Verdict()] * len(cases[0]))
    *tiers, girl, overall = (_in_every_case(same) for same in zip(*cases, strict=True))
    awards = [(tier.award, verdict) for tier, verdict in zip(field.rule.tiers, tiers, strict=True)]
    for number in overall.possible:
        award = next((name for name, verdict in awards if number in verdict.sure), None)
        hope = next((name for name, verdict in awards if number in verdict.possible), None)
        prospects[number] = Prospect(
            status="certain" if number in overall.sure else "open",
            award=award,
            hope=None if hope == award else hope,
            girl_place=number in girl.possible,
        )
    return prospects


def _verdicts(field: Field, reach: Mapping[str, Reach]) -> list[Verdict]:
    """For each tier, for the girl's place, and for any of them."""
    tiers = [_tier(field, reach, *each) for each in zip(field.rule.tiers, field.quotas, strict=True)]
    by_tier = _either(tiers)
    place = field.rule.girl_place
    girl = _girl_place(field, reach, place, by_tier) if place else Verdict()
    return [*tiers, girl, _either([by_tier, girl])]


def _tier(field: Field, reach: Mapping[str, Reach], tier: Tier, quota: Quota | None) -> Verdict:
    pool, needed = _of_sex(field, tier.sex), tier.min_wins or 0
    sure = {number for number in pool.sure if field.runners[number].wins.low >= needed}
    possible = {number for number in pool.possible if field.runners[number].wins.high >= needed}
    if quota is None:
        return Verdict(sure, possible)
    bests = sorted(reach[number].best for number in pool.possible)
    worsts = sorted(reach[number].worst for number in pool.sure)
    return Verdict(
        # Those who can come level or ahead include the player.
        {each for each in sure if len(bests) - bisect_left(bests, reach[each].worst) <= quota.fewest},
        {each for each in possible if len(worsts) - bisect_right(worsts, reach[each].best) < quota.most},
    )


def _girl_place(field: Field, reach: Mapping[str, Reach], place: GirlPlace, by_tier: Verdict) -> Verdict:
    """`sure` are those who get it unless they are promoted without it."""
    girls, alone = _of_sex(field, "female"), place.only_if_none_promoted
    if alone and girls.sure & by_tier.sure:
        return Verdict()
    eligible = {each for each in girls.sure if field.runners[each].points.low >= place.min_points}
    hopeful = {each for each in girls.possible if field.runners[each].points.high >= place.min_points}
    hopeful -= by_tier.sure
    # Where there is one place for all girls, a better girl bars the way whether she needs it or not.
    barring = eligible if alone else eligible - by_tier.possible
    bar: Key = max((reach[each].worst for each in barring), default=())
    leaders = nlargest(2, hopeful, key=lambda each: reach[each].best)
    spoilers = girls.possible & by_tier.possible if alone else set()

    def is_sure(girl: str) -> bool:
        return spoilers <= {girl} and all(
            reach[girl].worst > reach[each].best for each in {*leaders} - {girl}
        )

    sure = set(filter(is_sure, eligible.intersection(leaders)))
    return Verdict(sure, {each for each in hopeful if reach[each].best >= bar})


def _of_sex(field: Field, sex: Sex | None) -> Verdict:
    sexes = {number: each.player.sex for number, each in field.runners.items()}
    return Verdict(
        {number for number, own in sexes.items() if sex in (None, own)},
        {number for number, own in sexes.items() if not sex or own in (None, sex)},
    )


def _either(verdicts: Sequence[Verdict]) -> Verdict:
    return Verdict(*(set().union(*same) for same in zip(*verdicts, strict=True)))


def _in_every_case(verdicts: Sequence[Verdict]) -> Verdict:
    return Verdict(set.intersection(*(set(each.sure) for each in verdicts)), _either(verdicts).possible)
