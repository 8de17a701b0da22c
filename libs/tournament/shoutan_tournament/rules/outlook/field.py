"""What each player has for certain, and what is still to be decided."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from shoutan_tournament.rules.event import Event, Scorecard
from shoutan_tournament.rules.prospects import Quota
from shoutan_tournament.rules.reconcile.record import Player
from shoutan_tournament.rules.regulations import PromotionRule, Ranking, Tier
from shoutan_tournament.rules.standings import Standings, rank


class Span(NamedTuple):
    low: float
    high: float


class Runner(NamedTuple):
    player: Player
    card: Scorecard
    points: Span
    wins: Span
    open_rounds: list[int]  # Those that may still add points.
    blind_rounds: list[int]  # Those in which the opponent is not known.


@dataclass(frozen=True)
class Field:
    event: Event
    rounds: int
    ranking: Ranking
    rule: PromotionRule

    @cached_property
    def runners(self) -> dict[str, Runner]:
        """Whoever entered but never came is left out, once it is too late to come."""
        everyone = (self._runner(player) for player in self.event.players)
        return {each.player.number: each for each in everyone if _came(each) or each.blind_rounds}

    @cached_property
    def is_known(self) -> bool:
        """Until one whole round is posted, more players may be on pages to come."""
        return bool(self.event.published_round) or len(self.event.unseen_rounds) < self.event.last_round

    @cached_property
    def finished(self) -> bool:
        return not any(each.open_rounds for each in self.runners.values())

    @cached_property
    def final_standings(self) -> Standings | None:
        """None while results, or the games that a tie-break needs, are missing."""
        if self.event.last_round < self.rounds:
            return None
        standings = rank(self.event, self.rounds)
        by_the_rules = self.finished and set(standings.ranking) == set(self.ranking)
        return standings if by_the_rules or not standings.provisional else None

    @cached_property
    def quotas(self) -> list[Quota | None]:
        return [self._quota(tier) if tier.by_rank else None for tier in self.rule.tiers]

    @cached_property
    def present(self) -> list[Player]:
        came = [each.player for each in self.runners.values() if _came(each)]
        return came if self.is_known else list(self.event.players)

    def _quota(self, tier: Tier) -> Quota:
        fewest = sum(tier.sex in (None, player.sex) for player in self.present)
        most = sum(not tier.sex or each.player.sex in (None, tier.sex) for each in self.runners.values())
        places = self.rule.places
        return Quota(entrants=fewest, fewest=places(tier, fewest)[0], most=places(tier, most)[1])

    def _runner(self, player: Player) -> Runner:
        event, card = self.event, self.event.scorecards[player.number]
        future = list(range(event.last_round + 1, self.rounds + 1))
        unseen = sorted(event.unseen_rounds - card.games.keys())
        untold = sorted([*unseen, *(at for at, each in card.games.items() if each.outcome == "unknown")])
        points, unknown = card.totals[-1]
        published = player.published_points if event.published_round == event.last_round else None
        if published is not None and (unknown or not future):
            points, unknown = published, 0
        open_rounds = untold[len(untold) - unknown :] + future
        wins = self._wins(card, points, len(untold) - unknown)
        return Runner(
            player,
            card,
            Span(points, points + event.scoring.win * len(open_rounds)),
            Span(wins.low, wins.high + len(open_rounds)),
            open_rounds,
            unseen + future,
        )

    def _wins(self, card: Scorecard, points: float, untold: int) -> Span:
        """Points gained in rounds whose results are not told may have come from wins or from draws."""
        scoring, gains = self.event.scoring, self.event.gains
        outcomes = [each.outcome for each in card.games.values()]
        won = outcomes.count("win") + outcomes.count("bye") * scoring.bye_is_a_win
        rest = max(points - sum(gains.get(outcome, 0) for outcome in outcomes), 0)
        lesser = max(scoring.for_draw, scoring.for_bye % scoring.win)
        fewest = math.ceil((rest - untold * lesser) / (scoring.win - lesser)) if lesser < scoring.win else 0
        most = min(rest // scoring.win, untold)
        return Span(won + min(max(fewest, 0), most), won + most)


def _came(runner: Runner) -> bool:
    player = runner.player
    return bool(runner.card.games or player.published_rank) or player.published_points is not None
