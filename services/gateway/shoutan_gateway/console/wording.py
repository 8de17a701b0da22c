"""The console's words for what the code names in English. A pair is a label and its tone."""

from typing import Any, get_args

from shoutan_common.tables.tournaments import Category
from shoutan_gateway.parents.wording import RESULTS as RESULTS
from shoutan_tournament.drafts import LABELS as LABELS
from shoutan_tournament.rules.criteria import NAMES as CRITERIA
from shoutan_tournament.rules.regulations import GroupRules, PromotionRule, Scoring, Tier

REFEREE_TABS = {"imports": "导入", "results": "成绩", "players": "棋手", "poster": "海报"}
ADMIN_TABS = REFEREE_TABS | {"groups": "组别", "rulebook": "规程", "settings": "设置"}
OPERATIONS = {
    "assistant": "AI 助手",
    "costs": "费用",
    "coins": "金币",
    "courses": "课程",
    "ratings": "差评",
    "moderation": "内容审核",
    "audit": "操作记录",
    "jobs": "失败任务",
}

IMPORT_STATES = {
    "queued": ("排队中", ""),
    "running": ("正在读取", ""),
    "done": ("已生效", "good"),
    "needs_review": ("待确认", "warn"),
    "failed": ("未导入", "bad"),
    "undone": ("已撤销", ""),
}
VERDICTS = {
    "pass": ("通过", "good"),
    "not_checked": ("未能检查", ""),
    "review": ("待复核", "warn"),
    "risky": ("已拦截", "bad"),
}
AUDIT_OUTCOMES = {
    "begun": ("未结束", "warn"),
    "done": ("成功", "good"),
    "refused": ("被拒绝", "warn"),
    "failed": ("出错", "bad"),
}
RARE_RESULTS = {
    "unknown": "待定",
    "draw": "和棋",
    "white_win_forfeit": "左弃权",
    "black_win_forfeit": "右弃权",
    "double_forfeit": "双弃权",
}
AGENTS = {
    "chat": "赛事问答",
    "summary": "对话摘要",
    "pairings": "读对阵表",
    "promotions": "读升段名单",
    "photo": "读照片",
    "digest": "规程摘要",
    "tournament": "读规程",
    "tutor": "学棋问答",
    "tutor_photo": "拍照提问",
    "grading": "批改",
    "plan": "学习计划",
    "embeddings": "课文检索",
}
LEDGER = {"welcome": "新用户赠送", "turn": "AI 问答", "grant": "赠送", "refund": "退还", "top_up": "充值"}
CATEGORIES = {name: name for name in get_args(Category)}
ROUNDINGS = {"half_up": "四舍五入", "up": "进一", "down": "舍去"}
SEXES = {"male": "男子", "female": "女子"}


def unset(rules: GroupRules) -> list[str]:
    """What the promotion outlook still needs, by the form's labels."""
    if rules.promotion and not rules.promotion.tiers:
        return []
    needed = {
        "轮数": rules.rounds,
        "胜局得分": rules.scoring,
        "名次顺序": rules.ranking,
        "升段升级办法": rules.promotion,
    }
    return [label for label, value in needed.items() if not value]


def drafted(field: str, value: Any) -> str:
    """A draft's value, which is JSON, in words."""
    match field, value:
        case _, None:
            return ""
        case _, bool():
            return "是" if value else "否"
        case "fee", _:
            return f"{value:g} 元"
        case "ranking", _:
            return " → ".join(CRITERIA[criterion] for criterion in value)
        case "scoring", _:
            scoring = Scoring.model_validate(value)
            lowest = "，轮空的对手分按全组最低" if scoring.bye_opponent == "lowest" else ""
            return f"胜 {scoring.win:g}，和 {scoring.for_draw:g}，轮空 {scoring.for_bye:g}{lowest}"
        case "promotion", _:
            return "；".join(_promotion(PromotionRule.model_validate(value)))
    return str(value)


def _promotion(rule: PromotionRule) -> list[str]:
    clauses = [_tier(tier) for tier in rule.tiers] or ["不升段升级"]
    if rule.rounding in ROUNDINGS:
        clauses.append(f"名额{ROUNDINGS[rule.rounding]}")
    if girl := rule.girl_place:
        condition = "无女棋手升段时" if girl.only_if_none_promoted else ""
        clauses.append(f"{condition}另加一个女子名额（至少{girl.min_points:g}分）")
    if rule.min_players:
        clauses.append(f"不足{rule.min_players}人不升")
    return clauses


def _tier(tier: Tier) -> str:
    conditions = [
        tier.sex and SEXES[tier.sex],
        tier.top and f"前{tier.top}名",
        tier.percent and f"前{tier.percent:g}%",
        tier.fraction and f"前{tier.fraction}",
        tier.min_wins is not None and f"至少胜{tier.min_wins}局",
    ]
    return f"{'、'.join(each for each in conditions if isinstance(each, str))}：{tier.award}"
