"""What a message says about a player, and the page that it opens."""

from urllib.parse import quote, urlencode

from shoutan_common.clock import BEIJING
from shoutan_common.wechat.template import Facts
from shoutan_tournament.views import Pairing, PlayerView, Round

COLOURS = {"black": "执黑", "white": "执白", None: ""}


def facts_of(player: PlayerView, current: Round) -> Facts:
    game = player.latest if player.latest and player.latest.round == current.number else None
    rival = game.opponent if game else None
    return Facts(
        tournament=player.group.tournament.info.name,
        group=player.group.name,
        player=player.name,
        round=current.number,
        board=(game.board or 0) if game and rival else 0,
        seat=_seat(game),
        opponent=rival.name if rival else "无",
        time=f"{current.posted_at.astimezone(BEIJING):%Y-%m-%d %H:%M}",
    )


def page_query(player: PlayerView) -> str:
    group = player.group
    query = {"tournament": group.tournament.id, "group": group.name, "number": player.number}
    return urlencode(query, quote_via=quote)


def _seat(game: Pairing | None) -> str:
    if game is None:
        return "更正：未安排对局"
    if game.opponent is None:
        return "轮空"
    board = f"第{game.board}台" if game.board else "台号未公布"
    return f"{board} {COLOURS[game.colour]}"
