"""Checks each seat's points against the round before, and against the order of the boards."""

from itertools import pairwise
from math import inf

from shoutan_extract.photos.findings import LEGIBLE, UNCLEAR, Findings
from shoutan_extract.photos.roster import Known
from shoutan_extract.sheets.tables import Game, Pairings, Seat


def check_points(table: Pairings, players: list[Known | None], findings: Findings) -> None:
    """`players` has one for each seat."""
    has_points = 2 * sum(seat.prior_points is not None for seat in table.seats) > len(table.seats)
    for seat, player, (least, most) in zip(table.seats, players, _bounds(table.games, findings), strict=True):
        place = seat.cells.get("prior_points")
        if place is None or (seat.prior_points is None and not has_points):
            continue
        cell, possible = findings.cell(place), player.points if player else frozenset()
        unclear = cell.doubtful or seat.prior_points is None
        likely = {points for points in possible if least <= points <= most or not unclear}
        if seat.prior_points in likely and (cell.confidence >= LEGIBLE or len(likely) == 1):
            continue
        if unclear and len(likely) == 1 and ":" not in cell.text:
            findings.mend_seat(seat, "prior_points", f"{min(likely):g}")
        elif possible:
            totals = " 或 ".join(f"{points:g}" for points in sorted(possible))
            findings.doubt(place, f"按上一轮，积分应是 {totals}")
        elif unclear:
            findings.doubt(place, UNCLEAR)


def _bounds(games: list[Game], findings: Findings) -> list[tuple[float, float]]:
    """For each seat, its least and most points, if the boards plainly go from high to low."""

    def clear(seats: list[Seat]) -> list[float]:
        legible = (seat for seat in seats if not findings.is_doubtful(seat.cells.get("prior_points")))
        return [seat.prior_points for seat in legible if seat.prior_points is not None]

    boards = [[seat for seat in (game.black, game.white) if seat] for game in games]
    totals = [clear(seats) for seats in boards]
    in_order = all(min(above) >= max(below) for above, below in pairwise(filter(None, totals)))
    bounds = []
    for index, seats in enumerate(boards):
        above = [points for board in totals[:index] for points in board if in_order]
        below = [points for board in totals[index + 1 :] for points in board if in_order]
        bounds += [(max(below, default=-inf), min(above, default=inf))] * len(seats)
    return bounds
