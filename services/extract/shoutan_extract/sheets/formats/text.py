"""CSV, TSV, Markdown and pasted text."""

import csv
import io
import re

from shoutan_extract.sheets import limits
from shoutan_extract.sheets.formats import Rows, Unreadable

_DELIMITERS = "\t|,;，"
_MARKDOWN_RULE = re.compile(r"[\s|:+=]*-[-\s|:+=]*|\s*```\w*\s*")


def read_text(text: str) -> Rows:
    """Without a delimiter, each line is a row of one cell."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    limits.check(text.count("\n") + 1, limits.ROWS, "行")
    lines = text.split("\n")
    delimiter = _delimiter([line for line in lines if line.strip()][:200])
    if delimiter is None:
        return [[line] for line in lines]
    if delimiter == "|":
        return [_markdown_row(line) for line in lines]
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows: Rows = []
    try:
        for row in reader:
            # Left open, a quotation mark would swallow the rows below it.
            if any("\n" in cell and cell.count(delimiter) > 2 for cell in row):
                raise csv.Error
            rows.append(row)
    except csv.Error:
        raise Unreadable(f"第{len(rows) + 1}行的引号没有成对，或者单元格太长") from None
    return rows


def _delimiter(lines: list[str]) -> str | None:
    def reach(delimiter: str) -> tuple[int, int]:
        counts = [line.strip().count(delimiter) for line in lines]
        return sum(min(count, 2) for count in counts), sum(counts)

    best = max(_DELIMITERS, key=reach)
    is_common = 3 * sum(best in line for line in lines) > len(lines)
    is_dense = best != "，" and sum(line.count(best) > 3 for line in lines) > 1
    return best if is_common or is_dense else None


def _markdown_row(line: str) -> list[str]:
    if _MARKDOWN_RULE.fullmatch(line):
        return []
    line = re.sub(r"\*\*|<br\s*/?>|^\s*#+ ", "", line).strip()
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    return [re.sub(r"\\([|*_\[\]])", r"\1", cell) for cell in cells]
