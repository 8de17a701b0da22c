import json
import subprocess
import sys
from pathlib import Path

import pytest

import shoutan_testing
from shoutan_extract.sheets import NoTable, NoText, load_grids, read_file

SAMPLES = Path(shoutan_testing.__file__).parent / "samples"
SHEETS = [path for path in (SAMPLES / "pairings").iterdir() if path.suffix not in (".json", ".jpg", ".png")]


def read(path):
    return read_file(path.read_bytes(), path.name)


def parse(path):
    return subprocess.run([sys.executable, "-m", "shoutan", "parse", path], capture_output=True, text=True)


@pytest.mark.parametrize("path", sorted(SHEETS), ids=lambda path: path.name)
def test_a_sample_gives_its_expected_json(path):
    expected = json.loads(Path(f"{path}.expected.json").read_text())["tables"]
    printed = [table.printed() for table in read(path)]
    assert json.dumps(printed) == json.dumps([table | {"warnings": []} for table in expected])


def test_the_crosstable_agrees_with_the_standings_and_the_sheets():
    [table] = read(SAMPLES / "event/crosstable.xlsx")
    expected = json.loads((SAMPLES / "event/standings.expected.json").read_text())["rows"]
    keys = ("rank", "number", "name", "team", "points", "total_score")
    assert (table.kind, table.group, table.round, table.warnings) == ("crosstable", "定段组", 7, [])
    assert [[getattr(row, key) for key in keys] for row in table.rows] == [
        [row[key] for key in keys] for row in expected
    ]
    for number in range(1, 8):
        [sheet] = read(SAMPLES / f"event/round{number}.xlsx")
        met = [(row.number, m) for row in table.rows for m in row.rounds if m.round == number]
        assert {(black, m.opponent) for black, m in met if m.colour != "white"} == {
            (game.black.number, game.white and game.white.number) for game in sheet.games
        }


def test_a_foreign_file_has_no_table_and_says_why(shared):
    paths = list((shared / "samples/foreign").iterdir())
    assert paths
    for path in paths:
        with pytest.raises(NoTable, match=r"没有找到对阵表.*表头"):
            read(path)


def test_a_picture_is_left_to_ocr():
    with pytest.raises(NoText):
        read(SAMPLES / "pairings/photo.jpg")


def test_every_seat_knows_its_cells():
    path = SAMPLES / "pairings/side_by_side.csv"
    [grid], [table] = load_grids(path.read_bytes(), path.name), read(path)
    for game in table.games:
        for seat in (game.black, game.white):
            row, column = seat.cells["name"]
            assert (grid.rows[row][column], row + 1) == (seat.name, game.row)


def test_the_command_prints_json_or_the_cause(tmp_path):
    path = SAMPLES / "pairings/web_export.xls"
    assert json.loads(parse(path).stdout) == {"tables": [table.printed() for table in read(path)]}
    (tmp_path / "菜单.csv").write_text("菜名,价格\n豆腐,8")
    failed = parse(tmp_path / "菜单.csv")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "没有找到对阵表" in failed.stderr
