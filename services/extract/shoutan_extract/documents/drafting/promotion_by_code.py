"""Promotion rules in the usual words. One clause that is not understood leaves its groups' rules as text."""

import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from shoutan_extract.documents.drafting.subjects import BY_DEFAULT, Subjects, spelt_out
from shoutan_extract.documents.drafting.support import NO_PROMOTION, ROUNDINGS
from shoutan_extract.documents.evidence import GAP, NUMBER, plain
from shoutan_tournament.rules.regulations import PromotionRule

# Each pattern must match a whole clause, in `plain` spelling and without the names of its groups.
TIER = re.compile(
    rf"""[及和与:]*(?P<sex>[男女])?[子生]?(?:按照?|录?取|名次|成绩|实际|参赛|总?人数|列?前|的)*
    (?: (?P<percent>{NUMBER})% | (?P<fraction>\d+/\d+) | (?<=前)(?P<top>\d+)名
      | 胜(?P<wins>\d+)(?:[-至]\d+)?[局盘](?:及以上|\(含\)以上)? | (?P<all>全胜) | (?P<rest>其余) )
    (?:的?(?:棋手|选手|比例)|者)?可?(?P<award>(?:晋?升|定)[为至]?(?:业余)?(?:\d+个?)?[段级]位?)?""",
    re.VERBOSE,
)
ROUNDING = (
    "(?:升段|升级)?(?:人数|名额)?(?:计算)?时?(?:如?遇|出现)?(?:小数点?[后时]?)?"
    "(?:按|采用)?(?:{})法?(?:计算|取整)?"
)
GIRL = re.compile(
    rf"[如若][无没]有?女\w{{1,3}}升[段级],则?(?:积分达到(?P<points>{NUMBER})分且)?"
    r"(?:名次|成绩)最[好高前]的(?:1名)?女\w{1,3}可?升[段级],不占用?名额"
)
PAPERWORK = re.compile("证书|工本费|公示")


@dataclass
class RuleSoFar:
    sentences: list[str] = field(default_factory=list)
    tiers: dict[int, list[dict[str, Any]]] = field(default_factory=dict)  # By how closely it was named.
    options: dict[str, Any] = field(default_factory=dict)
    understood: bool = True

    def rule(self) -> PromotionRule | None:
        if not (self.understood and self.tiers):
            return None
        try:
            rule = PromotionRule.model_validate({"tiers": self.tiers[min(self.tiers)], **self.options})
        except ValidationError:
            return None
        if len({(tier.top is None, tier.share is None) for tier in rule.tiers}) > 1:
            return None  # Which of a rank and a number of wins is the better is not written.
        best_first = sorted(rule.tiers, key=lambda tier: tier.share or tier.top or -(tier.min_wins or 0))
        return rule.model_copy(update={"tiers": tuple(best_first)})


def read_promotions(
    sentences: list[str], subjects: Subjects, rounds: dict[str, float]
) -> dict[str, dict[str, Any]]:
    readings = {name: RuleSoFar() for name in subjects.names}
    everyone = dict.fromkeys(subjects.names, BY_DEFAULT)
    after_a_named_group = False
    for sentence in sentences:
        if PAPERWORK.search(sentence) and not re.search("[%％胜]|前.{1,3}名", sentence):
            continue
        about, girl = everyone, GIRL.fullmatch(subjects.without(sentence))
        in_sentence: dict[str, int] = {}
        for clause, award in [(sentence, None)] if girl else _clauses(sentence, subjects):
            named = subjects.of(clause, dan_takes_entry_group=True)
            about = (named or everyone) if subjects.are_named(clause) else about
            # A tier that names no group may be everyone's, or go on from the sentence before.
            is_adrift = after_a_named_group and about is everyone and "组" not in sentence
            after_a_named_group |= subjects.are_named(clause)
            in_sentence |= about
            is_proviso = not subjects.are_named(clause) and not TIER.fullmatch(subjects.without(clause))
            for name, distance in (in_sentence if is_proviso else about).items():
                reading = readings[name]
                reading.sentences.append(sentence)
                if girl:
                    reading.options["girl_place"] = {"min_points": girl["points"] or 0}
                elif is_adrift and TIER.fullmatch(subjects.without(clause)):
                    reading.understood = False
                else:
                    default = award or ("升段" if "段" in name else "升级")
                    _read(reading, subjects.without(clause), distance, default, rounds.get(name))
    return {
        name: {"value": reading.rule(), "quote": GAP.join(dict.fromkeys(reading.sentences))}
        for name, reading in readings.items()
        if reading.tiers or not reading.understood
    }


def _clauses(sentence: str, subjects: Subjects) -> list[tuple[str, str | None]]:
    """Each with the award that it shares with its neighbour, as in 1段组30%、2段组25%升一个段位."""
    clauses = []
    for part in re.split("[,;()](?!含)(?<!含\\))", spelt_out(plain(sentence))):
        items = re.split("(?<!组)、", part)
        last = TIER.fullmatch(subjects.without(items[-1]))
        clauses += [(item, last and last["award"]) for item in items if item.strip()]
    return clauses


def _read(reading: RuleSoFar, clause: str, distance: int, award: str, rounds: float | None) -> None:
    clause = clause.lstrip("、")
    rounding = [name for name, words in ROUNDINGS.items() if re.fullmatch(ROUNDING.format(words), clause)]
    if rounding:
        reading.options["rounding"] = rounding[0]
    elif re.fullmatch(f":?{NO_PROMOTION}[段级]", clause):
        reading.tiers.setdefault(distance, [])
    elif found := TIER.fullmatch(clause):
        reading.tiers.setdefault(distance, []).append(
            {
                **{measure: found[measure] for measure in ("percent", "fraction", "top")},
                "min_wins": rounds if found["all"] else 0 if found["rest"] else found["wins"],
                "sex": {"男": "male", "女": "female"}.get(found["sex"]),
                "award": found["award"] or award,
            }
        )
    else:
        reading.understood = False
