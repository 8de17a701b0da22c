"""The rest of the event, played many times at once. Arrays have a row a run and a column a player."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shoutan_tournament.rules.outlook.field import Field
from shoutan_tournament.rules.regulations import Criterion

Array = NDArray[Any]

MAX_RUNS, MIN_RUNS = 4_000, 100
CELLS = 600_000  # Runs times players, which bounds time and memory.
SPREAD = 1.2  # Of strengths within a group, in log odds of winning: about 200 Elo.
SHARES = {"win": 1.0, "draw": 0.5, "loss": 0.0}
BYE, ABSENT = -1, -2  # In place of an opponent's column.


class Simulation:
    def __init__(self, field: Field) -> None:
        self.field, self.runners = field, list(field.runners.values())
        self.random = np.random.default_rng(0)
        self.shape = (min(max(CELLS // len(self.runners), MIN_RUNS), MAX_RUNS), len(self.runners))
        self._columns = {number: column for column, number in enumerate(field.runners)}
        self._runs = np.arange(self.shape[0])[:, None]

        self.points: Array = np.tile([float(each.points.low) for each in self.runners], (self.shape[0], 1))
        self.further_wins = np.zeros(self.shape, int)
        self._progressive = np.zeros(self.shape)
        self._met: list[tuple[Array, Array]] = []  # For each round: the opponents, and who won.
        played = [game.result for game in field.event.games if game.white and game.result != "unknown"]
        self._draw_rate = played.count("draw") / (len(played) + 1)
        self._strengths, self._absences = self._draw_strengths(), self._draw_absences()
        for number in range(1, field.rounds + 1):
            self._play(number)

    def figure(self, criterion: Criterion) -> Array:
        match criterion:
            case "points":
                return self.points
            case "wins":  # Untold rounds are taken to have had no draws.
                past = [each.wins.high - len(each.open_rounds) for each in self.runners]
                return np.asarray(self.further_wins + np.array(past))
            case "progressive_points":
                return self._progressive
            case "opponent_points":
                return sum((self._points_of(rivals) for rivals, _ in self._met), np.zeros(self.shape))
            case "total_score":
                top = self.points.max(axis=1, keepdims=True).clip(0.5)
                scaled: Array = self.points * top + 2 * self.figure("opponent_points")  # Keeps ties exact.
                return np.asarray(scaled / top - self.field.rounds)
            case "best_beaten":
                best = np.zeros(self.shape)
                for rivals, won in self._met:
                    best = np.maximum(best, self._points_of(rivals) * (won & (rivals >= 0)))
                return best
            case "head_to_head":  # It seldom applies, and is left to the lots.
                return np.zeros(self.shape)

    def _draw_strengths(self) -> Array:
        """A Bradley–Terry fit to the games so far, with each run drawing from what remains uncertain."""
        games = [
            (column, self._columns[each.opponent], SHARES[each.outcome])
            for column, runner in enumerate(self.runners)
            for each in runner.card.games.values()
            if each.opponent and each.outcome in SHARES and not each.game.is_forfeit
        ]
        table, size = np.array(games).reshape(-1, 3), self.shape[1]
        own, rival, scored = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]
        mean = np.zeros(size)
        for _ in range(30):
            expected = _win_chance(mean[own] - mean[rival])
            precision = np.bincount(own, expected * (1 - expected), size) + SPREAD**-2
            mean += (np.bincount(own, scored - expected, size) - mean / SPREAD**2) / precision / 2
        return np.asarray(self.random.normal(mean, precision**-0.5, self.shape))

    def _draw_absences(self) -> Array:
        """How likely each player is to forfeit. The group's rate weighs as much as one game."""
        seated, missed = np.zeros((2, self.shape[1]))
        for column, runner in enumerate(self.runners):
            games = [each for each in runner.card.games.values() if each.outcome in SHARES]
            seated[column] = len(games)
            missed[column] = sum(each.outcome == "loss" and each.game.is_forfeit for each in games)
        if not missed.any():
            return np.zeros(self.shape[1])
        usual = missed.sum() / (seated.sum() + 1)
        return np.asarray(self.random.beta(missed + usual, seated - missed + 1 - usual, self.shape))

    def _play(self, number: int) -> None:
        scoring, rivals = self.field.event.scoring, self._pair(number)
        games = [each.card.games.get(number) for each in self.runners]
        won = np.array([bool(game and game.outcome == "win") for game in games])
        so_far = [each.card.totals[min(number, len(each.card.totals) - 1)].points for each in self.runners]
        is_open = np.array([number in each.open_rounds for each in self.runners])
        if is_open.any():
            # The difference of two Gumbel draws is logistic, so both sides of a game agree on its result.
            form = self._strengths + self.random.gumbel(size=self.shape)
            came = self.random.random(self.shape) >= self._absences
            form[~came] = -np.inf
            calm = came & (self.random.random(self.shape) < self._draw_rate**0.5)
            playing, bye = is_open & (rivals >= 0), is_open & (rivals == BYE)
            rival = rivals.clip(0)
            drawn = playing & calm & calm[self._runs, rival]
            winning = playing & ~drawn & (form > form[self._runs, rival])
            self.points += winning * scoring.win + drawn * scoring.for_draw + bye * scoring.for_bye
            self.further_wins += winning | (bye & scoring.bye_is_a_win)
            won = won | winning
        self._progressive += self.points - [each.points.low for each in self.runners] + so_far
        self._met.append((rivals, won))

    def _pair(self, number: int) -> Array:
        """As posted. The others meet a neighbour in points, and the last has the bye."""
        posted, waiting = np.full(self.shape[1], ABSENT, np.int32), []
        for column, runner in enumerate(self.runners):
            if game := runner.card.games.get(number):
                posted[column] = self._columns[game.opponent] if game.opponent else BYE
            elif number in runner.blind_rounds and not runner.player.withdrawn:
                waiting.append(column)
        if not waiting:
            return np.broadcast_to(posted, self.shape)
        shuffled = self.points[:, waiting] + self.random.random((self.shape[0], len(waiting))) / 4
        order = np.array(waiting)[np.argsort(-shuffled)]
        upper, lower = order[:, :-1:2], order[:, 1::2]
        rivals: Array = np.tile(posted, (self.shape[0], 1))
        rivals[:, waiting] = BYE
        rivals[self._runs, upper], rivals[self._runs, lower] = lower, upper
        return rivals

    def _points_of(self, rivals: Array) -> Array:
        lowest = self.points.min(axis=1, keepdims=True) * (self.field.event.scoring.bye_opponent == "lowest")
        theirs = self.points[self._runs, rivals.clip(0)]
        return np.asarray(np.where(rivals >= 0, theirs, lowest * (rivals == BYE)))


def _win_chance(lead: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-lead)))
