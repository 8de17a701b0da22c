"""Writes rows in each format that organisers save."""

import csv
import io
from html import escape


def delimited(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def markdown(rows):
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows).encode()


def spaced(rows):
    return "\n".join(" ".join(map(str, row)) for row in rows).encode()


def html(rows):
    lines = ("".join(f"<td>{escape(str(cell)) or '&nbsp;'}" for cell in row) for row in rows)
    return f"<table><tr>{'<tr>'.join(lines)}</table>".encode("gb18030")


def spreadsheet_ml(rows):
    def cells(row):
        filled = ((index, escape(str(cell))) for index, cell in enumerate(row, 1) if cell != "")
        return "".join(f'<Cell ss:Index="{index}"><Data>{cell}</Data></Cell>' for index, cell in filled)

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    table = "".join(f"<Row>{cells(row)}</Row>" for row in rows)
    sheet = f'<Worksheet ss:Name="Sheet1"><Table>{table}</Table></Worksheet>'
    return f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">{sheet}</Workbook>'.encode()


def xlsx(rows=None, **sheets):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for name, each in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(name)
        for row in each:
            sheet.append([None if cell == "" else cell for cell in row])
    return saved(book)


def xls(rows):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for index, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(index, column, cell)
    return saved(book)


def ods(rows):
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow
    from odf.text import P

    book, table = OpenDocumentSpreadsheet(), Table(name="Sheet1")
    for row in rows:
        table.addElement(line := TableRow())
        for text in row:
            line.addElement(cell := TableCell())
            cell.addElement(P(text=str(text)))
        line.addElement(TableCell(numbercolumnsrepeated=1_000))
    table.addElement(padding := TableRow(numberrowsrepeated=1_000_000))  # As LibreOffice ends a sheet.
    padding.addElement(TableCell(numbercolumnsrepeated=1_024))
    book.spreadsheet.addElement(table)
    return saved(book)


def pdf(title, rows, ruled=True, header_rows=1, spans=()):
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

    registerFont(UnicodeCIDFont(font := "STSong-Light"))
    style = [("FONT", (0, 0), (-1, -1), font, 8), *(("SPAN", *span) for span in spans)]
    style += [("VALIGN", (0, 0), (-1, -1), "MIDDLE"), ("ALIGN", (0, 0), (-1, -1), "CENTER")]
    style += [("GRID", (0, 0), (-1, -1), 0.5, "black")] if ruled else []
    file = io.BytesIO()
    heading = Paragraph(title, ParagraphStyle("title", fontName=font))
    SimpleDocTemplate(file).build([heading, Table(rows, style=style, repeatRows=header_rows)])
    return file.getvalue()


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


WRITERS = {
    "csv": delimited,
    "csv with a BOM": lambda rows: delimited(rows, encoding="utf-8-sig"),
    "csv in GB18030": lambda rows: delimited(rows, encoding="gb18030"),
    "csv with semicolons": lambda rows: delimited(rows, ";"),
    "tsv in UTF-16": lambda rows: delimited(rows, "\t", "utf-16"),
    "markdown": markdown,
    "html": html,
    "spreadsheet_ml": spreadsheet_ml,
    "xlsx": xlsx,
    "xls": xls,
    "ods": ods,
}
