"""Groups, and those of their rules that are written in the usual words. In any doubt a rule is left out."""

import re
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from shoutan_extract.documents.drafting.outline import Outline
from shoutan_extract.documents.drafting.promotion_by_code import read_promotions
from shoutan_extract.documents.drafting.subjects import Subjects, spelt_out
from shoutan_extract.documents.drafting.submission import MAX_GROUPS, GroupSubmission
from shoutan_extract.documents.drafting.support import criteria_in
from shoutan_extract.documents.evidence import GAP, NUMBER, plain

GROUP = re.compile(
    r"(?!.*不[设分])(?:.*(?:设|分为?|有))?((?:(?![各每个本同该并别的组])[\w—–~～－-]){1,10}(?<![位小])组)"
)
CONDITION = re.compile(
    "[如若视]|不足|不满|超过|以[上下内]|暂定|根据|[-至到或]\\d+轮|每[天日]|[天日午]\\D{0,3}\\d+轮|优惠|会员"
)
ROUNDS = re.compile(r"(?<![第续前后\d])(\d+)轮")
FEE = re.compile(rf"({NUMBER})元")
# All that may stand beside a figure and its groups. Any other word may change what the figure means.
USUAL_WORDS = re.compile(
    "(?:本次|比?赛事?|采用|实行|电脑|积分|编排|循环|瑞士|制|进行|轮[次数]|其[余他]|报名|参赛|服务|[收交缴]纳?取?|费用?"
    "|标准|每[人位名]|棋手|选手|人民币|/人|[总共计均各都为下及和与:、()])*"
)
OTHER_COSTS = "酒店|住宿|房|间|证书|工本|奖|餐|保险|退|押金"
POINTS = rf"(?:1[局盘场]|[者方棋局])?各?[得记计为积]?({NUMBER})分"
PLAY = "办法|赛制|规则|名次|编排|计分"
PROMOTION = "升段|升级|定段|定级|晋[升段级]|段级?位授予"
PROVISO = re.compile("(?:不[足满]|少于).{1,3}人.*[升定][段级](?!组)|[升定][段级]名额")

Cite = dict[str, Any]


def read_groups(outline: Outline) -> list[GroupSubmission]:
    names = _names(outline)
    subjects, play = Subjects(names), outline.sentences(PLAY, but_not=f"{PROMOTION}|报名")
    fees = [each for each in outline.sentences("报名|费") if not re.search(OTHER_COSTS, each)]
    provisos = [each for each in outline.sentences("", but_not=PROMOTION) if PROVISO.search(each)]

    rounds = _figures([each for each in play if "弃权" not in each], ROUNDS, subjects)
    rules = {
        "rounds": rounds,
        "fee": _figures(fees, FEE, subjects),
        "scoring": dict.fromkeys(names, _scoring(play, subjects)),
        "ranking": dict.fromkeys(names, _ranking(play, subjects)),
        "promotion": read_promotions(
            outline.sentences(PROMOTION) + provisos,
            subjects,
            {name: cite["value"] for name, cite in rounds.items()},
        ),
    }
    return [_valid(name, {field: cites.get(name) for field, cites in rules.items()}) for name in names]


def _names(outline: Outline) -> list[str]:
    text = re.sub("[（(].{0,60}?[）)]", "", "\n".join(outline.lines("组别|分组|项目")))
    text = re.sub(r"(?<=\d) (?=[段级])", "", text)
    text = re.sub(r"(?<=[段级])[，,] ?(?=\d)", "、", text)  # Here a comma too only separates groups.
    tokens = re.split(r"[、，,；;。：:和及\s]", spelt_out(text))
    names = dict.fromkeys(found[1] for token in tokens if (found := GROUP.fullmatch(token)))
    return list(names)[:MAX_GROUPS]


def _valid(name: str, rules: dict[str, Cite | None]) -> GroupSubmission:
    """A figure that is out of range is left out like any other doubt."""
    group = GroupSubmission(name=name)
    for field, cite in rules.items():
        with suppress(ValidationError):
            setattr(group, field, getattr(GroupSubmission.model_validate({"name": name, field: cite}), field))
    return group


def _figures(sentences: list[str], figure: re.Pattern[str], subjects: Subjects) -> dict[str, Cite]:
    """For each group, the one figure in the clauses that name it most closely."""
    claims: dict[str, list[tuple[int, float, str]]] = {}
    for sentence in sentences:
        if not figure.search(_tight(sentence)):
            continue
        if CONDITION.search(_tight(sentence)):
            return {}
        for clause in re.split("[，；;]|(?<=[轮元人])[、,]", sentence):
            for found in figure.finditer(_tight(clause)):
                about = subjects.of(clause)
                if about and not USUAL_WORDS.fullmatch(figure.sub("", subjects.without(clause))):
                    return {}
                for name, distance in about.items():
                    claims.setdefault(name, []).append((distance, float(found[1]), clause))
    return {
        name: {"value": min(found)[1], "quote": min(found)[2]}
        for name, found in claims.items()
        if len({value for distance, value, _ in found if distance == min(found)[0]}) == 1
    }


def _scoring(sentences: list[str], subjects: Subjects) -> Cite | None:
    stating = [each for each in sentences if re.search(f"(?:胜|轮空){POINTS}", _tight(each))]
    text = _tight(GAP.join(stating))
    win, draw, bye, loss = (re.findall(f"{result}{POINTS}", text) for result in ("胜", "和", "轮空", "负"))
    if len(win) != 1 or set(loss) - {"0"} or subjects.are_named(text) or "最低" in "".join(sentences):
        return None
    value = {"win": win[0], "draw": next(iter(draw), None), "bye": next(iter(bye), None)}
    return {"value": value, "quote": GAP.join(stating)}


def _ranking(sentences: list[str], subjects: Subjects) -> Cite | None:
    stating = [
        each for each in sentences if re.search("名次|排名|[相再仍]同|相等|列前", each) and "团体" not in each
    ]
    text = re.sub(r"总得分(?:=|的?计算)[^;…]*", "总得分", _tight(GAP.join(stating)))
    if subjects.are_named(text) or re.search("中间|逐轮|去掉|对手的对手|胜率|后手|执白|年龄", text):
        return None
    text = re.split("警告|犯规|抽签|加赛", text)[0]
    if not all(map(criteria_in, re.findall("(?:比较|看)([^,;…]+)[,;…]", text))):
        return None
    order = list(dict.fromkeys(criteria_in(text)))
    is_whole = order and order[0] in ("points", "total_score", "wins")
    return {"value": order, "quote": GAP.join(stating)} if is_whole else None


def _tight(text: str) -> str:
    return "".join(plain(text).replace("...", "…").split())
