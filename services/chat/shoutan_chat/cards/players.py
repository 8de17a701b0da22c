"""Cards about players and teams."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel

from shoutan_chat.cards import Fact, cut_note
from shoutan_chat.reading.vocabulary import Topic
from shoutan_tournament import sentences
from shoutan_tournament.views import Pairing, PlayerView

MAX_MEMBERS = 40
MAX_CHOICES = 8


class Who(BaseModel):
    group: str
    number: str
    name: str
    team: str | None

    @classmethod
    def from_player(cls, player: PlayerView) -> Self:
        return cls(group=player.group.name, number=player.number, name=player.name, team=player.team)


class Game(BaseModel):
    round: int | None = None
    posted_at: datetime | None = None
    board: int | None = None
    colour: Literal["black", "white"] | None = None
    opponent: str | None = None
    outcome: str | None = None

    @classmethod
    def from_pairing(cls, pairing: Pairing | None) -> Self:
        if pairing is None:
            return cls()
        return cls(
            round=pairing.round,
            posted_at=pairing.posted_at,
            board=pairing.board,
            colour=pairing.colour,
            opponent=pairing.opponent.name if pairing.opponent else None,
            outcome=pairing.outcome,
        )


class PlayerCard(Fact, Game, Who):
    """Its own game is the latest."""

    kind: str = "player"
    results: list[Game]
    points: float | None
    rank: int | None
    outlook: str


class ChoiceCard(Fact):
    """A question back. These players are suggestions, and not the answer."""

    kind: str = "choice"
    choices: list[Who]


class Member(Game, Who):
    points: float | None
    rank: int | None


class TeamCard(Fact):
    kind: str = "team"
    team: str
    members: list[Member]


def player_card(player: PlayerView, asked: set[Topic]) -> PlayerCard:
    """The pairing always leads, since it says who this is and how recent the facts are."""
    pairing = sentences.pairing(player)
    told = {
        Topic.PAIRING: _opponent(player),
        Topic.RESULTS: sentences.results(player),
        Topic.RANK: sentences.standing(player),
        Topic.PROMOTION: sentences.prospect(player),
    }
    wanted = [sentence for topic, sentence in told.items() if topic in asked or not asked]
    return PlayerCard(
        **vars(_member(player)),
        results=list(map(Game.from_pairing, player.pairings)),
        outlook=told[Topic.PROMOTION],
        text="\n".join(filter(None, [pairing, *told.values()])),
        brief="\n".join(filter(None, [pairing, *wanted])),
    )


def namesakes_card(players: Sequence[PlayerView]) -> ChoiceCard:
    return _choice(
        f"有{len(players)}位棋手叫{players[0].name}", players, "请问是哪一位？可以说组别、编号或单位。"
    )


def unknown_card(name: str, near: Sequence[PlayerView]) -> ChoiceCard:
    if not near:
        return ChoiceCard(text=f"本赛事没有找到“{name}”，请核对对阵表上的全名或编号。", choices=[])
    return _choice(f"不能确定“{name}”是谁，相近的有", near, "请问是哪一位？请写出全名。")


def team_card(team: str, players: Sequence[PlayerView]) -> TeamCard:
    members = sorted(map(_member, players), key=lambda each: (each.group, each.rank or 0))[:MAX_MEMBERS]
    lines = [f"{team}有{len(players)}位棋手（名次以各组为准）：", *map(_member_line, members)]
    return TeamCard(team=team, members=members, text="\n".join(lines + cut_note(members, players, "人")))


def _choice(opening: str, players: Sequence[PlayerView], question: str) -> ChoiceCard:
    shown = players[:MAX_CHOICES]
    listed = "、".join(map(sentences.who, shown)) + ("等" if len(shown) < len(players) else "")
    return ChoiceCard(text=f"{opening}：{listed}。{question}", choices=list(map(Who.from_player, shown)))


def _member(player: PlayerView) -> Member:
    return Member(
        **vars(Who.from_player(player)),
        **vars(Game.from_pairing(player.latest)),
        points=player.row.points if player.row else None,
        rank=player.row.rank if player.row else None,
    )


def _member_line(member: Member) -> str:
    board = f"{member.board}台" if member.board else ""
    game = f"{board}对{member.opponent}" if member.opponent else "轮空"
    latest = f"第{member.round}轮{game}" if member.round else "未编排"
    return " ".join(filter(None, [member.group, member.name, _standing(member), latest]))


def _opponent(player: PlayerView) -> str:
    if not (player.latest and player.latest.opponent):
        return ""
    rival = _member(player.group.players[player.latest.opponent.number])
    known = "，".join(filter(None, [rival.team, _standing(rival)]))
    return f"对手{rival.name}：{known}。" if known else ""


def _standing(member: Member) -> str:
    return f"{member.points:g}分，第{member.rank}名" if member.rank and member.points is not None else ""
