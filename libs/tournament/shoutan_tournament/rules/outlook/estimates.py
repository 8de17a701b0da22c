"""Chances and lines, counted from the simulation."""

from typing import NamedTuple

import numpy as np

from shoutan_tournament.rules.outlook.field import Field
from shoutan_tournament.rules.outlook.simulation import Array, Simulation
from shoutan_tournament.rules.prospects import Line

PEER_RUNS = 5  # The weight, in runs, of players on the same points: it steadies what a player seldom does.


class Estimates(NamedTuple):
    chances: dict[str, list[float]]
    lines: dict[int, Line]  # By the tier's position.


def estimate(field: Field) -> Estimates:
    runs = Simulation(field)
    figures = [runs.figure(criterion) for criterion in field.ranking]
    order = np.lexsort([runs.random.random(runs.shape), *reversed(figures)])[:, ::-1]

    def ranked(values: Array) -> Array:
        return np.take_along_axis(np.broadcast_to(values, runs.shape), order, axis=1)

    sexes = np.array([each.player.sex or "" for each in runs.runners])
    leading, points, wins = ranked(figures[0]), ranked(runs.points), ranked(runs.figure("wins"))
    promoted, lines = np.zeros(runs.shape, bool), {}
    for position, (tier, quota) in enumerate(zip(field.rule.tiers, field.quotas, strict=True)):
        inside = ranked(sexes == tier.sex) if tier.sex else np.ones(runs.shape, bool)
        if quota:
            places = runs.random.integers(quota.fewest, quota.most + 1, (runs.shape[0], 1))
            place = inside.cumsum(axis=1)
            if (last := inside & (place == places)).any():
                lines[position] = Line(
                    figure=_usual(leading[last]), points=_usual(points[last]), estimated=True
                )
            inside = inside & (place <= places)
        promoted |= inside & (wins >= (tier.min_wins or 0))
    if extra := field.rule.girl_place:
        girls = ranked(sexes == "female")
        waiting = girls & ~promoted & (points >= extra.min_points)
        taken = (girls & promoted).any(axis=1, keepdims=True) & extra.only_if_none_promoted
        promoted |= waiting & (waiting.cumsum(axis=1) == 1) & ~taken
    return Estimates(_chances(runs, np.take_along_axis(promoted, order.argsort(), axis=1)), lines)


def _chances(runs: Simulation, promoted: Array) -> dict[str, list[float]]:
    size, width = runs.shape[1], runs.field.rounds + 1
    cells = (np.arange(size) * width + runs.further_wins).ravel()
    tries, hits = np.bincount(cells, None, size * width), np.bincount(cells, promoted.ravel(), size * width)
    start = np.array([each.points.low for each in runs.runners])[:, None]
    peers = (2 * (start + runs.field.event.scoring.win * np.arange(width))).astype(int).ravel()
    usual = (np.bincount(peers, hits) / np.bincount(peers, tries).clip(1))[peers]
    chances = ((hits + PEER_RUNS * usual) / (tries + PEER_RUNS)).reshape(size, width)
    rising = np.maximum.accumulate(chances, axis=1).round(3)  # One more win never hurts.
    return {
        each.player.number: row[: len(each.open_rounds) + 1]
        for each, row in zip(runs.runners, rising.tolist(), strict=True)
        if not each.player.withdrawn
    }


def _usual(values: Array) -> float:
    return round(float(np.quantile(values, 0.5, method="nearest")), 2)
