import os

import pytest

from shoutan.batch import import_files
from shoutan.files import files_in
from shoutan_common.errors import InvalidInput
from shoutan_common.messages.imports import ImportFile
from shoutan_testing.played import Played, sheet_file


def test_a_folder_gives_its_documents_oldest_first(tmp_path):
    names = ["b.xlsx", "A组/a.csv", "~$b.xlsx", ".DS_Store", "Thumbs.db", ".git/config", "a.jpg"]
    for age, name in enumerate(names):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (age, age))
    assert [path.name for path in files_in([tmp_path])] == ["b.xlsx", "a.csv", "a.jpg"]

    (tmp_path / "empty").mkdir()
    with pytest.raises(InvalidInput, match="没有可以导入的文件"):
        files_in([tmp_path / "empty"])


async def test_a_bad_file_stops_no_other_and_a_terminal_shows_progress(system, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    await system.start("gateway", "extract")
    tournament = await (await system.admin()).create_tournament()
    for name, content in [
        ("notes.txt", b"lunch at noon"),
        *map(sheet_file, Played.at_random(1, rounds=2).sheets()),
    ]:
        (tmp_path / name).write_bytes(content)

    paths = [tmp_path / name for name in ("gone.csv", "notes.txt", "round1.csv", "round2.csv")]
    jobs = [(path, ImportFile(tournament_id=tournament, filename=path.name)) for path in paths]
    assert not await import_files(system.settings.server_url("nats"), jobs)
    shown = capsys.readouterr()
    assert "gone.csv：无法读取" in shown.out
    assert "round2.csv：已导入A组第2轮，6台" in shown.out
    assert "已导入2个，待确认0个，失败2个。" in shown.out
    assert "4/4" in shown.out
