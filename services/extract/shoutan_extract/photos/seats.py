"""Checks each seat of a pictured sheet against the roster."""

from collections import Counter

from shoutan_extract.photos.findings import Findings
from shoutan_extract.photos.roster import Known, Roster, identify, likeness
from shoutan_extract.sheets.tables import Pairings, Seat, number_key
from shoutan_tournament.rules.spelling import clean_name, name_key

UNCLEAR = "看不清"
LEGIBLE = 0.5  # Enough for a total that is also one of the few possible.


def check_seats(table: Pairings, roster: Roster, findings: Findings) -> None:
    teams = {s.team for s in table.seats if s.team and not findings.is_doubtful(s.cells.get("team"))}
    has_points = 2 * sum(seat.prior_points is not None for seat in table.seats) > len(table.seats)
    numbers = []
    for seat in table.seats:
        doubtful = {field for field, place in seat.cells.items() if findings.is_doubtful(place)}
        unsure = doubtful if table.numbered else doubtful | {"number"}
        if player := identify(seat, unsure, roster.players):
            _mend_identity(seat, player, findings)
        else:
            _doubt_stranger(seat, doubtful, roster, table, findings)
        _check_team(seat, player, teams, findings)
        if seat.prior_points is not None or has_points:
            _check_points(seat, player, findings)
        for field in doubtful - {"number", "name", "team", "prior_points"}:
            findings.doubt(seat.cells[field], UNCLEAR)
        numbers.append(number_key(player.number if player else seat.number))

    counts = Counter(numbers)
    for seat, number in zip(table.seats, numbers, strict=True):
        if counts[number] > 1:
            findings.doubt(seat.cells.get("number", seat.cells["name"]), f"{number} 出现了不止一次")


def _mend_identity(seat: Seat, player: Known, findings: Findings) -> None:
    if "number" in seat.cells and number_key(seat.number) != number_key(player.number):
        _mend(seat, "number", player.number, findings)
    if clean_name(seat.name) != clean_name(player.name):
        _mend(seat, "name", player.name, findings)


def _doubt_stranger(
    seat: Seat, doubtful: set[str], roster: Roster, table: Pairings, findings: Findings
) -> None:
    holder = next((p for p in roster.players if number_key(p.number) == number_key(seat.number)), None)
    if holder:
        findings.doubt(seat.cells["name"], f"名单上的 {holder.number} 号是{holder.name}", holder.name)
    elif roster.is_whole_before(table.round):
        namesake = next((p.number for p in roster.players if p.key == name_key(seat.name)), None)
        findings.doubt(seat.cells.get("number", seat.cells["name"]), "名单上对不上这位棋手", namesake)
    for field in doubtful & {"number", "name"}:
        findings.doubt(seat.cells[field], UNCLEAR)


def _check_team(seat: Seat, player: Known | None, teams: set[str], findings: Findings) -> None:
    """Where the roster has no team, the sheet's clearer rows have."""
    if (place := seat.cells.get("team")) is None:
        return
    if player and player.team:
        alike = likeness(seat.team, player.team)
        if alike < 1 and seat.team and name_key(seat.team) not in name_key(findings.cell(place).text):
            # It was pieced together from several rows, so mending one cell would not put it right.
            findings.doubt(place, f"名单上是“{player.team}”")
        elif alike < 1 and (findings.is_doubtful(place) or alike >= 0.5):
            _mend(seat, "team", player.team, findings)
    elif findings.is_doubtful(place) and seat.team not in teams:
        alike_teams = [team for team in teams if likeness(seat.team, team) > 0.7]
        findings.doubt(place, UNCLEAR, min(alike_teams, default=None))


def _check_points(seat: Seat, player: Known | None, findings: Findings) -> None:
    if (place := seat.cells.get("prior_points")) is None:
        return
    cell, possible = findings.cell(place), player.points if player else frozenset()
    unclear = cell.doubtful or seat.prior_points is None
    if seat.prior_points in possible and (cell.confidence >= LEGIBLE or len(possible) == 1):
        return
    if unclear and len(possible) == 1 and ":" not in cell.text:
        _mend(seat, "prior_points", f"{min(possible):g}", findings)
    elif possible:
        findings.doubt(place, f"按上一轮，积分应是 {' 或 '.join(f'{each:g}' for each in sorted(possible))}")
    elif unclear:
        findings.doubt(place, UNCLEAR)


def _mend(seat: Seat, field: str, text: str, findings: Findings) -> None:
    place = seat.cells[field]
    if list(seat.cells.values()).count(place) == 1:
        findings.mend(place, text, "名单")
    else:  # The cell holds other fields too, which a mend would wipe out.
        findings.doubt(place, f"名单上是“{text}”")
