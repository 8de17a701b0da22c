"""What the public routes return."""

from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel

from shoutan_common.tables.tournaments import Promotion, Tournament
from shoutan_tournament import sentences
from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.prospects import Outlook, Prospect
from shoutan_tournament.rules.regulations import GroupRules
from shoutan_tournament.rules.standings import Row
from shoutan_tournament.views import Entrant, GroupView, Pairing, PlayerView, Round, TournamentView


class GroupOut(BaseModel):
    id: UUID
    name: str
    fee: float | None
    rules: GroupRules
    players: int
    posted_rounds: list[int]

    @classmethod
    def of(cls, group: GroupView) -> Self:
        return cls(
            id=group.id,
            name=group.name,
            fee=group.fee,
            rules=group.rules,
            players=len(group.players),
            posted_rounds=list(group.rounds),
        )


class TournamentOut(BaseModel):
    tournament: Tournament
    groups: list[GroupOut]

    @classmethod
    def of(cls, view: TournamentView) -> Self:
        return cls(tournament=view.info, groups=list(map(GroupOut.of, view.groups)))


class GameOut(BaseModel):
    board: int | None
    black: Entrant
    white: Entrant | None
    colours_known: bool
    result: Result
    inferred: bool


class RoundOut(BaseModel):
    round: int
    posted_at: datetime
    incomplete: bool
    games: list[GameOut]

    @classmethod
    def of(cls, group: GroupView, posted: Round) -> Self:
        seats = {number: player.entrant for number, player in group.players.items()}
        games = [
            GameOut(
                **game._asdict() | {"black": seats[game.black], "white": game.white and seats[game.white]}
            )
            for game in posted.games
        ]
        return cls(round=posted.number, posted_at=posted.posted_at, incomplete=posted.incomplete, games=games)


class PlayerOut(BaseModel):
    group: str
    number: str
    name: str
    team: str | None
    withdrawn: bool
    pairings: list[Pairing]
    standing: Row | None
    prospect: Prospect | None

    @classmethod
    def of(cls, player: PlayerView) -> Self:
        return cls(
            **vars(player.entrant),
            group=player.group.name,
            withdrawn=player.withdrawn,
            pairings=player.pairings,
            standing=player.row,
            prospect=player.prospect,
        )


class PlayerInWords(PlayerOut):
    sentences: dict[str, str] = {}

    @classmethod
    def of(cls, player: PlayerView) -> Self:
        told = (sentences.pairing, sentences.results, sentences.standing, sentences.prospect)
        return (
            super()
            .of(player)
            .model_copy(update={"sentences": {tell.__name__: tell(player) for tell in told}})
        )


class GroupPromotions(BaseModel):
    group: str
    text: str
    outlook: Outlook | None


class PromotionsOut(BaseModel):
    official: list[Promotion]
    groups: list[GroupPromotions]

    @classmethod
    def of(cls, view: TournamentView, groups: list[GroupView]) -> Self:
        wanted = {None, *(group.id for group in groups)}
        return cls(
            official=[each for each in view.promotions if each.group_id in wanted],
            groups=[
                GroupPromotions(group=group.name, text=sentences.promotion_line(group), outlook=group.outlook)
                for group in groups
            ],
        )
