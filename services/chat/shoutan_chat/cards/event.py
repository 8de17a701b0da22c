"""The tournament as a whole."""

from collections.abc import Mapping

from shoutan_chat.cards import Fact, Notice, cut_note
from shoutan_tournament.views import GroupView, TournamentView

MAX_GROUPS = 40
DETAILS = {
    "organiser": "主办",
    "start_date": "开始日期",
    "end_date": "结束日期",
    "registration_deadline": "报名截止",
    "venue": "地点",
    "hotel": "酒店",
    "contact": "联系方式",
}


class TournamentCard(Fact):
    kind: str = "tournament"
    name: str
    groups: list[str]


def overview(tournament: TournamentView, digest: Mapping[str, str]) -> str:
    """It leaves out what changes with each round, so that a prompt's start stays the same all day."""
    details = {label: value for field, label in DETAILS.items() if (value := getattr(tournament.info, field))}
    known = {"赛事": tournament.info.name, "已有组别": _group_names(tournament), **digest, **details}
    return "\n".join(f"{label}：{value}" for label, value in known.items() if value)


def tournament_card(tournament: TournamentView) -> TournamentCard:
    groups = tournament.groups[:MAX_GROUPS]
    lines = [overview(tournament, {}), *map(_group_line, groups), *cut_note(groups, tournament.groups, "组")]
    return TournamentCard(
        name=tournament.info.name, groups=[group.name for group in tournament.groups], text="\n".join(lines)
    )


def which_group(tournament: TournamentView, unknown: str | None = None) -> Notice:
    opening = f"未找到该组别（{unknown.upper()}）" if unknown else "请说明是哪个组"
    return Notice(text=f"{opening}，可用组别：{_group_names(tournament) or '暂无'}。")


def _group_names(tournament: TournamentView) -> str:
    return "、".join(group.name for group in tournament.groups)


def _group_line(group: GroupView) -> str:
    parts = [
        f"{len(group.players)}人" if group.players else "名单未公布",
        f"共{group.rules.rounds}轮" if group.rules.rounds else "",
        f"已公布到第{group.latest_round.number}轮" if group.latest_round else "",
        f"报名费{group.fee:g}元" if group.fee is not None else "",
    ]
    return f"{group.name}：{'，'.join(filter(None, parts))}"
