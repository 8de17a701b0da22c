"""A tournament at one revision, for reading. Whatever is worked out from it is worked out once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple
from uuid import UUID

from shoutan_common.errors import InvalidInput, NotFound
from shoutan_common.tables.tournaments import Group, Promotion, Tournament
from shoutan_tournament.rules.event import Event, Outcome
from shoutan_tournament.rules.prospects import Outlook, Prospect
from shoutan_tournament.rules.reconcile.record import Game, Player
from shoutan_tournament.rules.reconcile.sources import number_key
from shoutan_tournament.rules.spelling import group_key, initials, name_key, pinyin
from shoutan_tournament.rules.standings import Row, Standings, rank


@dataclass(frozen=True)
class Entrant:
    number: str
    name: str
    team: str | None


@dataclass(frozen=True)
class Pairing:
    round: int
    board: int | None
    colour: Literal["black", "white"] | None  # None for a bye, or where colours are guessed at the board.
    opponent: Entrant | None  # None for a bye.
    outcome: Outcome
    forfeit: bool
    inferred: bool
    posted_at: datetime


class Round(NamedTuple):
    number: int
    posted_at: datetime
    incomplete: bool
    games: list[Game]  # By board. Players are given by number.


class PlayerView:
    def __init__(self, group: "GroupView", player: Player) -> None:
        self.group = group
        self.number, self.name, self.team = player.number, player.name, player.team
        self.sex, self.grade, self.withdrawn = player.sex, player.grade, player.withdrawn
        self.entrant = Entrant(player.number, player.name, player.team)

    @cached_property
    def pairings(self) -> list[Pairing]:
        return [
            Pairing(
                round=game.round,
                board=game.board,
                colour=("black" if game.black == self.number else "white")
                if game.colours_known and rival
                else None,
                opponent=self.group.players[rival].entrant if rival else None,
                outcome=outcome,
                forfeit=game.is_forfeit,
                inferred=game.inferred,
                posted_at=self.group.rounds[game.round].posted_at,
            )
            for game, rival, outcome, _ in self.group.event.scorecards[self.number].games.values()
        ]

    @property
    def latest(self) -> Pairing | None:
        return self.pairings[-1] if self.pairings else None

    @property
    def row(self) -> Row | None:
        """None before any result."""
        standings = self.group.standings()
        return standings.rows[self.group.positions[self.number]] if standings.after_round else None

    @property
    def prospect(self) -> Prospect | None:
        return self.group.outlook.prospects.get(self.number) if self.group.outlook else None

    @property
    def promotion(self) -> Promotion | None:
        """The player's line in the official list."""
        return next((each for each in self.group.promotions if each.number == self.number), None)

    @cached_property
    def name_key(self) -> str:
        return name_key(self.name)


class GroupView:
    def __init__(
        self, tournament: "TournamentView", row: Group, event: Event, rounds: Mapping[int, Round]
    ) -> None:
        self.tournament, self.event, self.rounds = tournament, event, rounds
        self.id, self.name, self.fee, self.rules = row.id, row.name, row.fee, event.rules
        self.revision = row.revision
        self.latest_round = rounds[max(rounds)] if rounds else None
        self.promotions = [each for each in tournament.promotions if each.group_id == row.id]
        self._stored_outlook = row.outlook
        self._standings: dict[int, Standings] = {}

    @cached_property
    def players(self) -> dict[str, PlayerView]:
        return {player.number: PlayerView(self, player) for player in self.event.players}

    @cached_property
    def outlook(self) -> Outlook | None:
        return Outlook.model_validate(self._stored_outlook) if self._stored_outlook else None

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each player's row is in the current standings."""
        return {row.number: index for index, row in enumerate(self.standings().rows)}

    def player(self, number: str) -> PlayerView:
        """By the number as a sheet prints it, zeros and all."""
        if found := self.players.get(number_key(number)):
            return found
        raise NotFound(f"{self.name}没有这个编号的棋手。")

    def standings(self, after_round: int | None = None) -> Standings:
        after = (
            self.event.scored_round
            if after_round is None
            else max(min(after_round, self.event.last_round), 0)
        )
        if after not in self._standings:
            self._standings[after] = rank(self.event, after)
        return self._standings[after]


@dataclass(eq=False)
class TournamentView:
    info: Tournament
    promotions: Sequence[Promotion]
    groups: list[GroupView] = field(default_factory=list)
    memo: dict[Any, Any] = field(default_factory=dict)  # For what readers make of this revision.

    @property
    def id(self) -> UUID:
        return self.info.id

    @property
    def revision(self) -> int:
        return self.info.revision

    @cached_property
    def players(self) -> list[PlayerView]:
        return [player for group in self.groups for player in group.players.values()]

    def find_group(self, name: str) -> GroupView | None:
        return self._groups_by_name.get(name) or self._groups_by_name.get(group_key(name))

    def group(self, name: str | None) -> GroupView:
        """By any spelling. A tournament's only group needs no name."""
        if found := self.find_group(name) if name else len(self.groups) == 1 and self.groups[0]:
            return found
        choices = f"可用组别：{'、'.join(group.name for group in self.groups) or '暂无'}。"
        raise (
            NotFound(f"未找到该组别，{choices}")
            if name or not self.groups
            else InvalidInput(f"请指定组别，{choices}")
        )

    def group_or_first(self, name: str) -> GroupView | None:
        """For a page, which shows some group before any is chosen."""
        return self.group(name) if name else next(iter(self.groups), None)

    def search(self, text: str) -> list[PlayerView]:
        """By part of a name, by number, or by the start of its pinyin or initials. Whole names come first."""
        key = name_key(text)
        if key.isdecimal():
            return [player for player in self.players if player.number.lstrip("0") == key.lstrip("0")]

        def matches(player: PlayerView) -> bool:
            if key in player.name_key or key == player.number.casefold():
                return True
            spellings = (initials(player.name), "".join(pinyin(player.name))) if key.isascii() else ()
            return any(spelling.startswith(key) for spelling in spellings)

        return sorted(filter(matches, self.players if key else ()), key=lambda player: player.name_key != key)

    @cached_property
    def _groups_by_name(self) -> dict[str, GroupView]:
        return {name: group for group in self.groups for name in (group_key(group.name), group.name)}
