"""What tells the gateway and notify that a followed player has a new pairing."""

from shoutan_tournament.views import PlayerView


def pairing_mark(player: PlayerView) -> str:
    """The round, then the seat. It changes when a follower should hear of it, and not with a result."""
    if (game := player.latest) is None:
        return ""
    return f"{game.round}/{game.board}/{game.colour}/{game.opponent and game.opponent.number}"
