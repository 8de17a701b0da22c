"""Results, the most trusted first: corrected, published, written on a sheet, inferred from the next one."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.reconcile.gains import Gains, fits, points_of, result_from, scorings_to_try
from shoutan_tournament.rules.reconcile.identity import People
from shoutan_tournament.rules.reconcile.rankings import Published
from shoutan_tournament.rules.reconcile.record import Finding, Game
from shoutan_tournament.rules.reconcile.rounds import Round, Rounds, describe, result_for
from shoutan_tournament.rules.reconcile.sources import Pairing, ResultCorrection, Source
from shoutan_tournament.rules.regulations import Scoring


def settle(
    rounds: Rounds,
    published: Published,
    sources: Sequence[Source],
    people: People,
    incomplete: Container[int | None],
    scoring: Scoring | None,
) -> "Settlement":
    corrections = {
        (each.round, frozenset((each.black, each.white))): each
        for each in sources
        if isinstance(each, ResultCorrection)
    }
    tried = []
    for candidate in [scoring] if scoring else scorings_to_try(rounds, sources):
        settlement = Settlement(rounds, published, corrections, people, candidate, dict.fromkeys(people, 0.0))
        for number in range(1, max(rounds, default=0) + 1):
            settlement.play(number, is_whole=number in rounds and number not in incomplete)
        tried.append(settlement)
        if 2 * len(settlement.findings) <= sum(game.inferred for game in settlement.games):
            break  # A wrong scoring would have explained far less.
    return min(tried, key=lambda each: len(each.findings))


@dataclass
class Settlement:
    """The rounds gone through in order, under one scoring."""

    rounds: Rounds
    published: Published
    corrections: dict[tuple[int, frozenset[str]], ResultCorrection]
    people: People
    scoring: Scoring
    totals: dict[str, float]  # Of the players all of whose results so far are known.
    withheld: set[tuple[int, str]] = field(default_factory=set)
    games: list[Game] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def play(self, number: int, is_whole: bool) -> None:
        current = self.rounds.get(number, Round())
        if not is_whole:
            self.totals = {who: total for who, total in self.totals.items() if who in current.seated}
        printed = [(pairing, self._gains(number, pairing)) for pairing in current.pairings]
        # Where nobody at all gained, the round is still to be played, or the column was never filled in.
        scored = any(any(gains) for _, gains in printed)
        published = any(self.published.gains.get((number, who)) for who in current.seated)
        for pairing, gains in printed:
            result, inferred = self._stated(number, pairing, published), False
            if result and scored:
                self._check(number, pairing, result, gains)
            elif scored:
                result = self._infer(number, pairing, gains)
                inferred = result is not None
            self._record(number, pairing, result or "unknown", inferred)
        self._check_totals(number)

    def _stated(self, number: int, pairing: Pairing, published: bool) -> Result | None:
        if not pairing.white:
            return "bye"
        if self.corrections and (correction := self.corrections.get((number, frozenset(pairing.numbers)))):
            return result_for(pairing, correction.black, correction.result)
        written = None if pairing.result == "unknown" else pairing.result
        if not published:
            return written
        gains = tuple(self.published.gains.get((number, who)) for who in pairing.numbers)
        if gains == (None, None) or (written and fits(written, gains, self.scoring)):
            return written  # It may also tell of a forfeit, which points do not.
        result = result_from(gains, self.scoring)
        if not result:
            self._warn(number, pairing, f"总成绩表中{self._say(pairing, gains)}，这不可能，没有采用")
        elif written:
            self._warn(number, pairing, "对阵表上的结果与总成绩表不同，已按总成绩表记录")
        return result or written

    def _infer(self, number: int, pairing: Pairing, gains: Gains) -> Result | None:
        if gains == (None, None):
            return None
        result = result_from(gains, self.scoring)
        if result in (None, "double_forfeit"):
            result = self._look_again(number, pairing, gains)
        if result is None:
            self.withheld.update((number, who) for who in pairing.numbers)
            self._warn(number, pairing, f"按积分推算，{self._say(pairing, gains)}，对不上，结果暂不记录")
        elif result == "double_forfeit":
            self._warn(number, pairing, "双方都没有得分，已按双方弃权记录")
        return result

    def _look_again(self, number: int, pairing: Pairing, gains: Gains) -> Result | None:
        """A misprinted total spoils the gains on both sides of it, but only one result need be withheld."""
        players = zip(pairing.numbers, self._gains(number, pairing, recount=True), strict=True)
        trusted = tuple(None if (number - 1, who) in self.withheld else gain for who, gain in players)
        result = result_from(trusted, self.scoring) or result_from(gains, self.scoring)
        if result == "double_forfeit" and any(self._is_spoilt(number + 1, who) for who in pairing.numbers):
            return None  # The winner's points were only left out.
        return result

    def _is_spoilt(self, number: int, who: str) -> bool:
        pairing = self.rounds[number].seated.get(who) if number in self.rounds else None
        if pairing is None:
            return False
        gains = self._gains(number, pairing)
        if pairing.white is None:
            return not fits("bye", gains, self.scoring)
        return None not in gains and result_from(gains, self.scoring) is None

    def _check(self, number: int, pairing: Pairing, result: Result, gains: Gains) -> None:
        if result == "unknown" or number + 1 not in self.rounds or fits(result, gains, self.scoring):
            return
        if not fits(result, self._gains(number, pairing, recount=True), self.scoring):
            self._warn(number, pairing, f"按下一轮的积分，{self._say(pairing, gains)}，与记录的结果不符")

    def _gains(self, number: int, pairing: Pairing, recount: bool = False) -> Gains:
        """From each player's printed prior points or, to `recount`, from the total of his results."""
        following = self.rounds.get(number + 1)
        gains = []
        for seat in pairing.seats:
            before = seat.points
            if recount or before is None:
                before = self.totals.get(seat.number, before)
            after = following.prior(seat.number) if following else None
            if after is None:
                after = self.published.total(number, seat.number)
            gains.append(None if before is None or after is None else after - before)
        return tuple(gains)

    def _record(self, number: int, pairing: Pairing, result: Result, inferred: bool) -> None:
        board, black, white, _, colours_known = pairing
        players = (black.number, white.number if white else None)
        priors = (black.points, white.points if white else None)
        self.games.append(Game(number, *players, board, colours_known, result, inferred, *priors))
        for who, points in zip(pairing.numbers, points_of(result, self.scoring), strict=False):
            if points is None:
                self.totals.pop(who, None)
            elif who in self.totals:
                self.totals[who] += points

    def _check_totals(self, number: int) -> None:
        for who, line in self.published.ranked[number].items():
            stated, counted = line.seat.points, self.totals.get(who)
            if stated is not None and counted is not None and stated != counted:
                text = f"{self.people[who]}公布的积分是{stated:g}，但前{number}轮的对局合计为{counted:g}。"
                self.findings.append(Finding(number, text))

    def _say(self, pairing: Pairing, gains: Gains) -> str:
        seats = zip(pairing.seats, gains, strict=True)
        return "、".join(f"{seat.name}得{gain:g}分" for seat, gain in seats if gain is not None)

    def _warn(self, number: int, pairing: Pairing, text: str) -> None:
        self.findings.append(Finding(number, f"第{number}轮{describe(pairing)}：{text}。"))
