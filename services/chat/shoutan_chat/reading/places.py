"""The part of a ranking that a question asks for: 前3名, 第2名, 冠军, 最后两名."""

import re

from shoutan_tournament.rules.spelling import NUMERAL, read_number
from shoutan_tournament.views import GroupView, PlayerView

Places = tuple[int, int]  # The first and the last. From the bottom they count -1, -2 and so on.

USUAL_ROWS = 10

_TITLES = {
    "三甲": "前3",
    "冠亚军": "前2",
    "冠军|榜首|头名": "第1名",
    "亚军": "第2名",
    "季军": "第3名",
    "垫底": "后1名",
}
_LEADER = re.compile(r"领先|分最[高多]|最高分")
_FIGURE = r"([1-9]\d{0,3})(?![\d轮局盘场台桌天手段级]|个[^人])"
_TOP = re.compile(rf"(?<![目之提])前{_FIGURE}")
_PLACE = re.compile(rf"第{_FIGURE}名?(?:[到至和、-](\d{{1,4}}|{NUMERAL})名)?")
_BOTTOM = re.compile(rf"(?:后|倒数)(\d{{1,4}}|{NUMERAL})[名位]")
_FROM_BOTTOM = re.compile(rf"倒数第{_FIGURE}")


def read_places(text: str) -> Places | None:
    """`text` has digits after 第 and 前."""
    for title, place in _TITLES.items():
        text = re.sub(title, place, text)
    if counted := _FROM_BOTTOM.findall(text):
        return -max(map(int, counted)), -min(map(int, counted))
    if bottom := _BOTTOM.search(text):
        return -(read_number(bottom[1]) or 1), -1
    places = [place for count in _TOP.findall(text) for place in (1, int(count))]
    places += [read_number(place) or 1 for span in _PLACE.findall(text) for place in span if place]
    if places:
        return min(places), max(places)
    if re.search("倒数|后几名", text):
        return -USUAL_ROWS, -1
    return (1, 1) if _LEADER.search(text) and not re.search("哪些|几[个位人]", text) else None


def players_at(places: Places, group: GroupView, after_round: int | None) -> list[PlayerView]:
    """Best first, with whoever shares a place with them."""
    standings = group.standings(after_round)
    ranked = [row for row in standings.rows if row.rank and standings.after_round]
    first, last = places
    rows = ranked[first - 1 : last] if first > 0 else ranked[first : last + 1 or None]
    ranks = {row.rank for row in rows}
    return [group.players[row.number] for row in ranked if row.rank in ranks]
