"""A player's pairing and results."""

from datetime import datetime

from shoutan_common.clock import BEIJING
from shoutan_tournament.views import Pairing, PlayerView

COLOURS = {"black": "执黑，", "white": "执白，", None: ""}
OUTCOMES = {"win": "胜", "loss": "负", "draw": "和", "bye": "轮空", "unknown": "结果未知"}


def moment(time: datetime) -> str:
    local = time.astimezone(BEIJING)
    return f"{local.month}月{local.day}日{local:%H:%M}"


def who(player: PlayerView) -> str:
    team = f"，{player.team}" if player.team else ""
    return f"{player.name}（{player.group.name}{player.number}号{team}）"


def pairing(player: PlayerView) -> str:
    """Nobody can know whether the latest round is over, so this names it and says when it was posted."""
    current, game = player.group.latest_round, player.latest
    if current is None:
        return f"{who(player)}所在的组还没有公布对阵。"
    posted = f"第{current.number}轮（{moment(current.posted_at)}公布）"
    is_last = current.number == player.group.rules.rounds
    following = "这是最后一轮。" if is_last else f"第{current.number + 1}轮尚未公布。"
    if game is None or game.round < current.number:
        why = "对阵表可能还没传全" if current.incomplete else "可能已退赛或不再编排"
        return f"{who(player)}不在{posted}的对阵表上，{why}，请向裁判确认。{following}"
    if game.opponent is None:
        return f"{who(player)}{posted}轮空。{following}"
    board = f"在第{game.board}台" if game.board else ""
    result = "" if game.outcome == "unknown" else f"，结果：{_outcome(game)}"
    opponent = f"{COLOURS[game.colour]}对手是{game.opponent.name}"
    return f"{who(player)}{posted}{board}，{opponent}{result}。{following}"


def results(player: PlayerView) -> str:
    current = player.group.latest_round
    games = [
        each
        for each in player.pairings
        if each.outcome != "unknown" or (current and each.round < current.number)
    ]
    if not games:
        return "还没有已知的对局结果。"
    told = "，".join(map(_one_result, games))
    inferred = "（有的胜负由下一轮的积分推出）" if any(each.inferred for each in games) else ""
    return f"战绩：{told}{inferred}。"


def _one_result(game: Pairing) -> str:
    opponent = f"对{game.opponent.name}" if game.opponent else ""
    return f"第{game.round}轮{opponent}{_outcome(game)}"


def _outcome(game: Pairing) -> str:
    return OUTCOMES[game.outcome] + ("（弃权）" if game.forfeit else "")
