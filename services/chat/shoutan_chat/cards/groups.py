"""Cards about a group: its ranking, one round's games, and who goes up."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel

from shoutan_chat.cards import Fact, Notice, cut_note
from shoutan_chat.reading.places import Places, players_at
from shoutan_tournament import sentences
from shoutan_tournament.views import GroupView, Pairing, PlayerView


class Place(BaseModel, from_attributes=True):
    rank: int | None
    number: str
    name: str
    team: str | None
    points: float | None
    opponent_points: float | None
    total_score: float | None


class StandingsCard(Fact):
    kind: str = "standings"
    group: str
    after_round: int
    provisional: bool
    rows: list[Place]


class Board(BaseModel):
    board: int | None
    first: str  # Black, where the colours are known.
    second: str | None  # None for a bye.
    colours_known: bool
    result: str  # In words.


class RoundCard(Fact):
    kind: str = "round"
    group: str
    round: int
    posted_at: datetime
    games: list[Board]


class PromotionCard(Fact):
    kind: str = "promotion"
    group: str


def standings_card(group: GroupView, count: int, start: int = 1, after_round: int | None = None) -> Fact:
    return places_card(group, (max(start, 1), max(start, 1) + count - 1), count, after_round)


def places_card(group: GroupView, places: Places, most: int, after_round: int | None) -> Fact:
    standings = group.standings(after_round)
    if not (standings.after_round and any(row.rank for row in standings.rows)):
        return Notice(text=f"{group.name}还没有已知的成绩，暂无名次。")
    numbers = {player.number for player in players_at(places, group, after_round)[:most]}
    rows = [Place.model_validate(row) for row in standings.rows if row.number in numbers]
    lines = [
        f"{group.name}第{standings.after_round}轮后的{'暂定' if standings.provisional else '官方'}名次：",
        *map(_place_line, rows),
        *cut_note(rows, standings.rows, "人"),
        sentences.ranking(group),
    ]
    return StandingsCard(
        group=group.name,
        after_round=standings.after_round,
        provisional=standings.provisional,
        rows=rows,
        text="\n".join(lines),
    )


def round_card(group: GroupView, number: int | None, count: int, boards: Sequence[int] = ()) -> Fact:
    """The latest round, if no number is given."""
    if (latest := group.latest_round) is None:
        return Notice(text=f"{group.name}还没有公布对阵。")
    if (wanted := group.rounds.get(number or latest.number)) is None:
        posted = "、".join(f"第{each}轮" for each in sorted(group.rounds))
        return Notice(text=f"{group.name}第{number}轮的对阵尚未公布。已公布的有：{posted}。")

    games = _games(group, wanted.number)
    shown = [game for game in games if not boards or game.board in boards][:count]
    lines = [
        f"{group.name}第{wanted.number}轮对阵（{sentences.moment(wanted.posted_at)}公布）：",
        *map(_board_line, shown),
        *cut_note(shown, games, "台"),
    ]
    if wanted is latest and wanted.number != group.rules.rounds:
        lines.append(f"第{wanted.number + 1}轮尚未公布。")
    return RoundCard(
        group=group.name, round=wanted.number, posted_at=wanted.posted_at, games=shown, text="\n".join(lines)
    )


def promotion_card(group: GroupView) -> PromotionCard:
    return PromotionCard(group=group.name, text=sentences.promotion_line(group))


def _place_line(row: Place) -> str:
    figures = {"积{}分": row.points, "对手分{}": row.opponent_points, "总得分{}": row.total_score}
    known = " ".join(
        form.format(f"{round(value, 2):g}") for form, value in figures.items() if value is not None
    )
    return f"第{row.rank}名 {row.name}（{row.number}号）{known}"


def _games(group: GroupView, number: int) -> list[Board]:
    games: dict[frozenset[str], Board] = {}
    for player in group.players.values():
        for pairing in player.pairings:
            if pairing.round == number and pairing.colour != "white":
                pair = frozenset((player.number, (pairing.opponent or player).number))
                games.setdefault(pair, _board(player, pairing))
    return sorted(games.values(), key=lambda game: (game.board is None, game.board or 0))


def _board(player: PlayerView, pairing: Pairing) -> Board:
    rival = pairing.opponent.name if pairing.opponent else None
    results = {
        "win": f"{player.name}胜",
        "loss": f"{rival}胜",
        "draw": "和棋",
        "bye": "轮空",
        "unknown": "结果未知",
    }
    return Board(
        board=pairing.board,
        first=player.name,
        second=rival,
        colours_known=pairing.colour is not None,
        result=results[pairing.outcome] + ("（弃权）" if pairing.forfeit else ""),
    )


def _board_line(game: Board) -> str:
    board = f"第{game.board}台 " if game.board else ""
    if game.second is None:
        return f"{board}{game.first} 轮空"
    return f"{board}{game.first}{'执黑' if game.colours_known else ''} 对 {game.second} {game.result}"
