import io
import zipfile

import openpyxl
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_extract.sheets import NoText, limits, load_grids, read_file
from shoutan_testing import sheet_files


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def with_cell(place):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[place] = "姓名"
    return sheet_files.saved(book)


def pages(count):
    canvas = Canvas(None)
    for _ in range(count):
        canvas.showPage()
    return canvas.getpdfdata()


REPEATED = """<t:table xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0">
<t:table-row t:number-rows-repeated="999999"><t:table-cell><p>1</p></t:table-cell></t:table-row></t:table>"""


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (lambda: b"1" * (limits.BYTES + 1), "10 MB"),
        (lambda: zipped("xl/worksheets/sheet1.xml", bytes(limits.UNPACKED_BYTES + 1)), "60 MB"),
        (lambda: b"1,2\n" * (limits.ROWS + 1), "60000 行"),
        (lambda: b"1," * (limits.COLUMNS + 1), "130 列"),
        (lambda: b"1," * 100 + b"\n1,1" * 20_000, "1000000 个单元格"),
        (lambda: with_cell("A1048576"), "60000 行"),
        (lambda: with_cell("XFD9000"), "130 列"),
        (lambda: zipped("content.xml", REPEATED), "60000 行"),
        (lambda: b"<table><tr><td colspan=999999999>1<td>2", "130 列"),
        (lambda: sheet_files.xlsx(**{f"s{n}": [] for n in range(limits.SHEETS + 1)}), "200 个工作表"),
        (lambda: pages(limits.PAGES + 1), "100 页"),
    ],
)
def test_a_file_past_a_limit_is_refused_by_name(content, limit):
    with pytest.raises(TooLarge, match=f"“大.xls”太大了，最多 {limit}"):
        load_grids(content(), "大.xls")


def test_formatting_and_trailing_commas_do_not_count_as_columns():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD100000"].number_format = "姓名", "@"
    for content in (sheet_files.saved(book), "姓名".encode() + b"," * 200):
        assert load_grids(content, "a")[0].rows == [["姓名"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "文件是空的"),
        (bytes(range(256)), "请上传 Excel"),
        (b"PK\x03\x04 cut short", "已损坏"),
        (zipped("word/document.xml", "<a/>"), "不是 Excel 文件"),
        (b"%PDF-1.4 cut short", "PDF 已损坏"),
    ],
)
def test_a_file_that_cannot_be_opened_says_why(content, cause):
    with pytest.raises(InvalidInput, match=f"“a.xlsx”不是能读取的表格：.*{cause}"):
        load_grids(content, "a.xlsx")


def test_a_scanned_pdf_is_left_to_ocr():
    Image.new("RGB", (40, 40), "white").save(file := io.BytesIO(), "PDF")
    with pytest.raises(NoText):
        load_grids(file.getvalue(), "a.pdf")


def test_a_hidden_sheet_is_reported_and_not_read():
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("旧")):
        sheet.append(["台号", "编号", "姓名", "编号", "姓名"])
        sheet.append([1, 7, "吴明", 8, "高雨"])
    book["旧"].sheet_state = "hidden"
    [table] = read_file(sheet_files.saved(book), "a.xlsx")
    assert table.warnings == ["没有读取“旧”：是隐藏的工作表。"]
