"""The pages' own short words. Whole sentences about results come from `shoutan_tournament.sentences`."""

import re

from shoutan_common.tables.tournaments import Tournament
from shoutan_tournament.views import GroupView, PlayerView

TABS = {"": "名次", "pairings": "对阵", "crosstable": "总成绩", "promotions": "升段", "rulebook": "规程"}
OUTCOMES = {"win": "胜", "loss": "负", "draw": "和", "bye": "轮空", "unknown": "待定"}
RESULTS = {
    "black_win": "胜 : 负",
    "white_win": "负 : 胜",
    "draw": "和棋",
    "black_win_forfeit": "胜 : 弃权",
    "white_win_forfeit": "弃权 : 胜",
    "double_forfeit": "双方弃权",
    "bye": "轮空",
    "unknown": "对",
}

_SECTION = "[一二三四五六七八九十]{1,3}、"
_BREAK = re.compile(rf"\n|(?<=[。；： ])(?={_SECTION}|[（(][一二三四五六七八九十]{{1,3}}[）)])")
_HEADING = re.compile(rf"{_SECTION}[^：:，。]{{1,16}}(?:[：:]|$)")


def details(info: Tournament) -> dict[str, object]:
    known = {
        "主办单位": info.organiser,
        "比赛地点": info.venue,
        "报名截止": info.registration_deadline,
        "酒店": info.hotel,
        "联系方式": info.contact,
    }
    return {label: value for label, value in known.items() if value}


def paragraphs(rulebook: str) -> list[tuple[str, str]]:
    """Each as its heading, if it has one, and the rest. A rulebook may come as one long line."""
    lines = filter(None, map(str.strip, _BREAK.split(rulebook)))
    return [(head[0], line[head.end() :]) if (head := _HEADING.match(line)) else ("", line) for line in lines]


def suggestions(group: GroupView | None, player: PlayerView | None) -> list[str]:
    general = ["比赛在哪里举行？", "迟到了怎么办？"]
    if player:
        return [
            f"{player.name}{rest}" for rest in ("下一轮对谁？", "能升段吗？", "为什么是这个名次？")
        ] + general
    if group:
        return [f"{group.name}{rest}" for rest in ("升段要几分？", "前八名是谁？")] + general
    return general


def seat(player: PlayerView) -> str:
    """Where to go now, in a line. An open page announces it when it changes."""
    posted, latest = player.group.latest_round, player.latest
    if posted is None:
        return "对阵还没有公布"
    if latest is None or latest.round != posted.number:
        return f"第{posted.number}轮没有找到对阵"
    board = f"{latest.board}台，" if latest.board else ""
    return f"第{latest.round}轮：" + (f"{board}对{latest.opponent.name}" if latest.opponent else "轮空")
