import asyncio
import io
import zipfile
from datetime import date

import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook

from shoutan_common.errors import InvalidInput
from shoutan_testing.launch import Launch
from shoutan_testing.learners import COURSE, MANIFEST
from shoutan_testing.sheet_files import saved, xls
from shoutan_tutor.courses.files import unpack
from shoutan_tutor.courses.reading import read_course

HEADER = ["序号", "知识点", "题型", "难度（1-3）", "题干", "选项A", "选项B", "选项C", "正确答案"]


def from_workbook(*rows, merged=None):
    sheet = (book := Workbook()).active
    for row in (["期末题库"], [], HEADER, *rows):
        sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.create_sheet("说明").append(["每行一题"])
    book.save(content := io.BytesIO())
    draft = read_course({"course.yaml": MANIFEST.encode(), "题库.XLSX": content.getvalue()})
    return [(each.point, each.options, each.answer) for each in draft.exercises.values()]


@pytest.mark.parametrize("stray", ["XFD5", "A1048576"])
def test_a_stray_cell_far_away_is_refused_before_it_can_exhaust_memory(stray):
    sheet = (book := Workbook()).active
    sheet.append(HEADER)
    sheet[stray] = "。"
    book.save(content := io.BytesIO())
    with pytest.raises(InvalidInput, match="远处"):
        read_course({"course.yaml": MANIFEST.encode(), "题库.xlsx": content.getvalue()})


def test_a_workbook_as_a_teacher_fills_it():
    assert from_workbook(
        [1, "快排", "单选题", 1, "几趟？", 0, 1, 2.5, "c"],
        [2, None, "多选", "中", "哪些？", "甲", "乙", "丙", "A、C"],
        [3, "递归", "判断", 3.0, "要有出口", None, None, None, True],
        [4, "递归", "填空", 2, "f(0) 是？", None, None, None, 0],
        [5, "递归", "填空", 2, "用什么？", None, None, None, "栈｜调用栈"],
        [6],
        ["", "", "", "", "", "", "", "", ""],
        merged="B4:B5",
    ) == [
        ("快速排序", ["0", "1", "2.5"], ["C"]),
        ("快速排序", ["甲", "乙", "丙"], ["AC"]),
        ("递归", ["对", "错"], ["A"]),
        ("递归", [], ["0"]),
        ("递归", [], ["栈", "调用栈"]),
    ]


def ods(rows):
    book, table = OpenDocumentSpreadsheet(), Table(name="题")
    for row in rows:
        table.addElement(line := TableRow())
        for text in row:
            line.addElement(cell := TableCell(valuetype="string"))
            cell.addElement(P(text=text))
    book.spreadsheet.addElement(table)
    return saved(book)


@pytest.mark.parametrize("write", [xls, ods])
def test_other_workbooks(write):
    content = write([HEADER, ["1", "快排", "单选", "1", "几趟？", "甲", "乙", "", "B"]])
    draft = read_course({"course.yaml": MANIFEST.encode(), f"题库.{write.__name__}": content})
    assert [(each.point, each.answer) for each in draft.exercises.values()] == [("快速排序", ["B"])]


def test_a_fraction_that_became_a_date_is_named():
    with pytest.raises(InvalidInput, match=r"第 4 行.*日期"):
        from_workbook([1, "递归", "填空", 2, "一半是？", None, None, None, date(2027, 1, 2)])


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("name", ["第一课", "学", "图片/一", "围棋·入门"])
def test_names_in_a_zip_that_does_not_say_its_encoding(encoding, name):
    path = f"{name}.md".encode(encoding)
    stand_in = b"?" * len(path)
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as opened:
        opened.writestr("course.yaml", MANIFEST)
        opened.writestr(stand_in.decode(), "课文")
    assert set(unpack(archive.getvalue().replace(stand_in, path))) == {"course.yaml", f"{name}.md"}


def test_stray_spaces_do_not_make_a_new_exercise_and_an_empty_file_is_named():
    def read(question):
        sheet = f"知识点,题型,难度,题目,答案\n递归,填空,1,{question},1"
        return read_course({"course.yaml": MANIFEST.encode(), "题.csv": sheet.encode(), "1.md": b"\n"})

    plain, spaced = read("1 的阶乘"), read("1\xa0 的阶乘")
    assert plain.exercises.keys() == spaced.exercises.keys()
    assert (plain.lessons, plain.warnings[0]) == ([], "1.md 是空的。")


async def test_the_command_imports_a_folder_and_names_its_faults(system, tmp_path):
    await system.start("gateway", "tutor")
    (folder := tmp_path / "我的 课").mkdir()
    for name, content in COURSE.items():
        (folder / name).write_text(content)
    token, port = system.settings.admin_token.get_secret_value(), str(system.settings.port)

    def run():
        command = Launch(tmp_path).run
        return asyncio.to_thread(command, "course", folder, SHOUTAN_PORT=port, SHOUTAN_ADMIN_TOKEN=token)

    assert (await run()).stdout.startswith("算法：2 个知识点，1 篇课文，24 道题。")
    (folder / "题库.csv").write_text(COURSE["题库.csv"] + "堆,单选,1,题,甲,乙,A\n")
    refused = await run()
    assert refused.returncode == 1
    assert "题库.csv 第 26 行：知识点“堆”" in refused.stderr
