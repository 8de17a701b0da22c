"""Whole events go in as sheets, and the known standings come out."""

import csv
import json
import random
import re

import pytest

from shoutan_testing.client import SAMPLES
from shoutan_testing.played import sheet_file, standings_file
from shoutan_testing.swiss import henan, match_bp

EVENT = SAMPLES / "event"
CONTRADICTED = {"51", "68", "80", "83", "91", "111", "122", "126"}


@pytest.fixture
async def admin(system):
    await system.start("gateway", "extract")
    return await system.admin()


async def import_shuffled(admin, files, seed=0):
    tournament = await admin.create_tournament()
    for file in random.Random(seed).sample(files, len(files)):
        state = await admin.upload(tournament, file)
        assert state["status"] == "done", state
    return tournament


async def standings(admin, tournament):
    rows = (await admin.ok("GET", f"/api/tournaments/{tournament}/standings"))["rows"]
    return {row["number"]: row for row in rows}


async def open_warnings(admin, tournament):
    [warnings] = (await admin.ok("GET", f"/api/admin/tournaments/{tournament}/warnings")).values()
    return warnings


def assert_as_expected(rows, name):
    expected = json.loads((EVENT / f"{name}.expected.json").read_text())["rows"]
    assert len(rows) == len(expected)
    for row in expected:
        assert {key: rows[row["number"]][key] for key in row} == pytest.approx(row, abs=0.005)


@pytest.mark.parametrize("seed", range(2))
async def test_the_sample_event_in_any_order(admin, seed):
    sheets = sorted(EVENT.glob("round*.xlsx"))
    tournament = await import_shuffled(admin, sheets, seed)
    rows = await standings(admin, tournament)
    assert_as_expected(rows, "after_round6")
    assert {number for number, row in rows.items() if row["withdrawn"]} == {"12", "14"}

    tournament = await import_shuffled(admin, [*sheets, EVENT / "crosstable.xlsx"], seed)
    assert_as_expected(await standings(admin, tournament), "standings")
    assert await open_warnings(admin, tournament) == ["3号蒋皓萱和31号潘铭在第3轮和第6轮重复相遇。"]


def read_csv(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def as_posted(played):
    """Only the last round's results are written down; the rest must follow from prior points."""
    *earlier, last = range(1, len(played.rounds) + 1)
    return [sheet_file(sheet) for sheet in (*map(played.sheet, earlier), played.sheet(last, results=True))]


async def points(admin, tournament):
    return {number: row["points"] for number, row in (await standings(admin, tournament)).items()}


@pytest.mark.parametrize("name", ["matchbp_25p", "matchbp_61p"])
async def test_match_bps_events_give_their_totals(admin, shared, name):
    players = json.loads((shared / f"data/swiss/{name}.json").read_text())["players"]
    tournament = await import_shuffled(admin, as_posted(match_bp(players)))
    assert await points(admin, tournament) == {str(player["no"]): player["total"] for player in players}


async def test_henan_2023_gives_the_totals_of_its_games(admin, shared):
    played = henan(shared / "data/swiss/henan2023_renju_16p_7r_games.csv")
    tournament = await import_shuffled(admin, as_posted(played))
    assert await points(admin, tournament) == played.totals(7)


async def test_henan_2021_gives_its_totals_and_its_contradictions_are_reported(admin, shared):
    played = henan(shared / "data/swiss/henan2021_renju_132p_9r_games.csv")
    table = read_csv(shared / "data/swiss/henan2021_renju_132p_9r_published_points.csv")
    tournament = await import_shuffled(admin, as_posted(played))
    assert (await points(admin, tournament)).items() >= {
        row["no"]: float(row["points_from_games"]) for row in table
    }.items()
    [repeat] = [line for line in await open_warnings(admin, tournament) if "重复相遇" in line]
    assert re.findall(r"(\d+)号", repeat) == ["114", "132"]

    published = standings_file({row["no"]: float(row["published_points"]) for row in table})
    warnings = (await admin.upload(tournament, published))["warnings"]
    assert {re.match(r"\d+", line)[0] for line in warnings if "公布的积分" in line} == CONTRADICTED
