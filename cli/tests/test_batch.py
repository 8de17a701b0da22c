import errno
import os

import pytest

from shoutan.batch import import_files, run_import
from shoutan.courses import upload_course
from shoutan.files import files_in, read_upload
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


def test_a_mistyped_path_is_refused_before_the_gateway_is_asked(tmp_path):
    (tmp_path / "round1.csv").touch()
    with pytest.raises(InvalidInput, match=r"rond2\.csv”：没有这个文件或文件夹。"):
        run_import([tmp_path / "round1.csv", tmp_path / "rond2.csv"], "新赛", {}, create=True, publish=True)


def test_what_cannot_be_read_is_explained_in_chinese(tmp_path, monkeypatch):
    with pytest.raises(InvalidInput, match="这是文件夹，不是文件。"):
        read_upload(tmp_path)

    def forbidden(path):  # Root can read a file whatever its mode.
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    (tmp_path / "course.zip").touch()
    monkeypatch.setattr(type(tmp_path), "read_bytes", forbidden)
    with pytest.raises(InvalidInput, match=r"course\.zip”：没有读取权限。"):
        upload_course(None, tmp_path / "course.zip")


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
