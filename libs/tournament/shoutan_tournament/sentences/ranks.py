"""A player's rank, and the order that it follows."""

from shoutan_tournament.rules.criteria import NAMES
from shoutan_tournament.rules.regulations import DEFAULT_RANKING
from shoutan_tournament.rules.standings import Row
from shoutan_tournament.views import GroupView, PlayerView


def ranking(group: GroupView) -> str:
    standings = group.standings()
    if not standings.provisional:
        return "名次以主办方公布的为准。"
    order = "、".join(NAMES[criterion] for criterion in standings.ranking)
    default = "" if group.rules.ranking else "（主办方未设置排名办法，这是默认顺序）"
    lacking = [
        NAMES[each] for each in group.rules.ranking or DEFAULT_RANKING if each not in standings.ranking
    ]
    missing = f"{'、'.join(lacking)}因缺少对局记录还算不出。" if lacking else ""
    return f"暂定名次依次按{order}排列{default}。{missing}"


def standing(player: PlayerView) -> str:
    """Points, rank, and what separates the player from each neighbour."""
    standings, row = player.group.standings(), player.row
    if row is None:
        return "还没有成绩，暂无名次。"
    index, rows = player.group.positions[player.number], standings.rows
    above, below = rows[max(index - 1, 0) : index], rows[index + 1 : index + 2]
    label = "暂列" if standings.provisional else "官方名次为"
    shared = any(each.rank == row.rank for each in above + below)
    total = row.total_score if "total_score" in standings.ranking else None
    parts = [
        f"第{standings.after_round}轮后积{row.points:g}分",
        f"另有{row.unknown_results}局结果未知" if row.unknown_results else "",
        "" if row.opponent_points is None else f"对手分{row.opponent_points:g}",
        "" if total is None else f"总得分{total:.2f}",
        f"{label}{'并列' if shared else ''}第{row.rank}名（共{len(rows)}人）",
    ]
    reasons = [*(_why(each, row) for each in above), *(_why(row, each) for each in below)]
    return "".join(f"{each}。" for each in ["，".join(filter(None, parts)), *reasons] if each)


def _why(upper: Row, lower: Row) -> str:
    by = upper.ahead_by
    if by is None or by == "published":
        return ""
    figures = "" if by == "head_to_head" else f"（{getattr(upper, by):g}比{getattr(lower, by):g}）"
    return f"{upper.name}凭{NAMES[by]}{figures}排在{lower.name}之前"
