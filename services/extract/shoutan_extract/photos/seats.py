"""Checks each seat of a pictured sheet against the roster."""

from collections import Counter

from shoutan_common.messages.ocr import SURE
from shoutan_extract.photos.findings import UNCLEAR, Findings
from shoutan_extract.photos.points import check_points
from shoutan_extract.photos.roster import Known, Roster, identify_all, likeness
from shoutan_extract.sheets.tables import Pairings, Seat, number_key
from shoutan_tournament.rules.spelling import clean_name, name_key

CERTAIN = 0.999  # A name read with this much confidence is not mended, even from a spreadsheet's.


def check_seats(table: Pairings, roster: Roster, findings: Findings) -> None:
    teams = {s.team for s in table.seats if s.team and not findings.is_doubtful(s.cells.get("team"))}
    doubts = [{field for field, place in s.cells.items() if findings.is_doubtful(place)} for s in table.seats]
    unsure = doubts if table.numbered else [doubtful | {"number"} for doubtful in doubts]
    players = identify_all(table.seats, unsure, roster.players)
    numbers = []
    for seat, player, doubtful in zip(table.seats, players, doubts, strict=True):
        if player:
            _mend_identity(seat, player, SURE if roster.from_photos else CERTAIN, findings)
        else:
            _doubt_stranger(seat, doubtful, roster, table, findings)
        _check_team(seat, player, teams, findings)
        if _only_the_model_saw(seat, findings):
            findings.doubt(seat.cells["name"], "只有视觉模型读到，请核对")
        for field in doubtful - {"number", "name", "team", "prior_points"}:
            findings.doubt(seat.cells[field], UNCLEAR)
        numbers.append(number_key(player.number if player else seat.number))

    check_points(table, players, findings)
    counts = Counter(numbers)
    for seat, number in zip(table.seats, numbers, strict=True):
        if counts[number] > 1:
            findings.doubt(seat.cells.get("number", seat.cells["name"]), f"{number} 出现了不止一次")


def _only_the_model_saw(seat: Seat, findings: Findings) -> bool:
    """The roster vouches for a player, but not that the model put them in the right row."""
    identity = seat.cells.keys() & {"number", "name"}
    return all(findings.cell(seat.cells[field]).model_only for field in identity)


def _mend_identity(seat: Seat, player: Known, believed: float, findings: Findings) -> None:
    if "number" in seat.cells and number_key(seat.number) != number_key(player.number):
        findings.mend_seat(seat, "number", player.number)
    if name_key(seat.name) != player.key and findings.cell(seat.cells["name"]).confidence >= believed:
        # Another child may have stepped in, or the roster may itself have been misread.
        _doubt_name(seat, player, findings)
    elif clean_name(seat.name) != clean_name(player.name):
        findings.mend_seat(seat, "name", player.name)


def _doubt_name(seat: Seat, holder: Known, findings: Findings) -> None:
    findings.doubt(seat.cells["name"], f"名单上的 {holder.number} 号是{holder.name}", holder.name)


def _doubt_stranger(
    seat: Seat, doubtful: set[str], roster: Roster, table: Pairings, findings: Findings
) -> None:
    holder = next((p for p in roster.players if number_key(p.number) == number_key(seat.number)), None)
    if holder:
        _doubt_name(seat, holder, findings)
    elif roster.is_whole_before(table.round):
        namesake = next((p.number for p in roster.players if p.key == name_key(seat.name)), None)
        findings.doubt(seat.cells.get("number", seat.cells["name"]), "名单上对不上这位棋手", namesake)
    for field in doubtful & {"number", "name"}:
        findings.doubt(seat.cells[field], UNCLEAR)
    if len(name_key(seat.name)) == 1:
        findings.doubt(seat.cells["name"], "姓名只读到一个字")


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
            findings.mend_seat(seat, "team", player.team)
    elif findings.is_doubtful(place) and seat.team not in teams:
        alike_teams = [team for team in teams if likeness(seat.team, team) > 0.7]
        findings.doubt(place, UNCLEAR, min(alike_teams, default=None))
