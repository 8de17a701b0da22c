"""Exercises in a spreadsheet: a header, then one exercise a row."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from itertools import zip_longest

from python_calamine import CalamineWorkbook

from shoutan_common.courses import spelling
from shoutan_common.errors import InvalidInput
from shoutan_common.workbooks import COLUMNS, far_cells, means_damage
from shoutan_tutor.courses.files import MAX_UNPACKED_BYTES, ZIP_ERRORS, read_text
from shoutan_tutor.practice.marking import LETTERS

TEXT_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xls", ".ods")
MAX_ROWS = 60_000

# 序号 is left out: it changes when a row is inserted, so it cannot stand for an exercise.
HEADINGS = {
    "id": ("编号",),
    "point": ("知识点", "考点"),
    "kind": ("题型", "类型"),
    "difficulty": ("难度",),
    "question": ("题目", "题干", "问题"),
    "options": ("选项",),
    "answer": ("答案", "正确答案", "参考答案"),
    "key_points": ("要点", "评分要点", "得分点"),
    "explanation": ("解析", "答案解析", "讲解"),
} | {letter: (f"选项{letter}", f"{letter}选项") for letter in LETTERS}
REQUIRED = ("point", "kind", "difficulty", "question", "answer")

_FIELDS = {spelling(each): field for field, headings in HEADINGS.items() for each in (field, *headings)}

Rows = list[list[object]]
Entry = dict[str, str | list[str]]


def read_sheets(path: str, content: bytes) -> Iterator[tuple[str, Entry]]:
    """Each exercise, with its place in the file."""
    sheets = {"": _delimited(content)} if path.lower().endswith(TEXT_SUFFIXES) else _workbook(path, content)
    if not any(_is_header(row) for rows in sheets.values() for row in rows):
        raise InvalidInput(f"找不到表头，至少要有：{'、'.join(HEADINGS[field][0] for field in REQUIRED)}。")
    for sheet, rows in sheets.items():
        fields: list[str] = []
        for number, row in enumerate(rows, 1):
            place = f"{sheet}第 {number} 行"
            if _is_header(row):
                fields = _fields(row, place)
            elif any(field and str(cell).strip() for field, cell in zip(fields, row, strict=False)):
                cells = zip_longest(fields, row, fillvalue="")
                yield place, _entry({field: _text(cell, place) for field, cell in cells if field})


def _field(heading: object) -> str:
    return _FIELDS.get(re.sub(r"\(.*\)|[*:]", "", spelling(str(heading))), "")


def _is_header(row: list[object]) -> bool:
    return {"question", "answer"} <= set(map(_field, row))


def _fields(header: list[object], place: str) -> list[str]:
    fields = [_field(heading) for heading in header]
    for field, headings in HEADINGS.items():
        if fields.count(field) > 1 or (field in REQUIRED and field not in fields):
            raise InvalidInput(f"{place}的表头要有且只有一列“{headings[0]}”。")
    return fields


def _entry(cells: dict[str, str]) -> Entry:
    def parts(field: str, separators: str) -> list[str]:
        return [part for part in re.split(separators, cells.get(field, "")) if part.strip()]

    options = [cells.pop(letter, "") for letter in LETTERS]
    while options and not options[-1]:
        options.pop()
    entry: Entry = {field: text for field, text in cells.items() if text}
    if re.match("填空|blank", cells["kind"]):
        entry["answer"] = parts("answer", "[|｜]")
    return entry | {"options": options or parts("options", "\n"), "key_points": parts("key_points", "[\n；]")}


def _text(cell: object, place: str) -> str:
    if isinstance(cell, date | time | timedelta):
        raise InvalidInput(f"{place}有一格被表格软件存成了日期或时间（{cell}），请把它设为文本后重新填写。")
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()


def _delimited(content: bytes) -> Rows:
    text = read_text(content)
    for delimiter in ",\t;|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows: Rows = [list(row) for row in reader]
        except csv.Error:
            raise InvalidInput(f"第 {reader.line_num} 行之前有没配对的引号。") from None
        if any(map(_is_header, rows)):
            return rows
    return []


def _workbook(path: str, content: bytes) -> dict[str, Rows]:
    sheets, knows_merges = {}, not path.lower().endswith(".ods")
    try:
        if content.startswith(b"PK"):
            _refuse_if_vast(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=knows_merges)
            rows: Rows = [list(row) for row in sheet.to_python(skip_empty_area=False)]
            for (top, column), (bottom, _) in (knows_merges and sheet.merged_cell_ranges) or ():
                for row in rows[top + 1 : bottom + 1]:  # One knowledge point often spans its exercises.
                    row[column : column + 1] = rows[top][column : column + 1]
            sheets[f"“{sheet.name}”"] = rows
    except BaseException as error:
        if means_damage(error) or isinstance(error, ZIP_ERRORS):
            raise InvalidInput("打不开这个表格：它可能损坏了，或设了密码。") from None
        raise
    return sheets


def _refuse_if_vast(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InvalidInput(f"表格太大：解压后最多 {MAX_UNPACKED_BYTES // 2**20} MB。")
        if any(rows > MAX_ROWS or columns > COLUMNS for rows, columns in far_cells(archive)):
            raise InvalidInput(f"表格最多 {MAX_ROWS} 行、{COLUMNS} 列，请删掉远处多余的单元格。")
