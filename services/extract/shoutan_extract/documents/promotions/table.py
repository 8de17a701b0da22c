"""A promotion list in table form, read by code."""

import re
from dataclasses import replace

from shoutan_extract.documents.promotions.entries import Entry, Heading, Listing, read_heading, stated_counts
from shoutan_tournament.rules.spelling import clean_grade, clean_name

GRADE = "(?:段级?位|级位|级别|等级|段位?[/、]?级位?)"
COLUMNS = {
    "name": "(?:棋手|选手|运动员|学员)?(?:姓名|名字)|棋手|选手",
    "from_grade": f"(?:原有?|赛前|升前|晋升前|报名|参赛){GRADE}",
    "to_grade": f"(?:新|赛后|升后|(?:拟|所)?晋?升后?|授予|申请|获得){GRADE}"
    "|晋?升[至为]|晋升|(?:升段|升级|晋升|晋级|定级)(?:情况|结果)?",
    "grade": "(?:现有?|当前)?(?:段级?位|级位|等级)",
    "group": "(?:参赛)?组别",
    "note": "备注|说明",
    "result": "名次|积分",
    "passed": "是否(?:升段|升级|晋升|晋级|晋段|定段|通过|达标)",
}
NOT_PROMOTED = re.compile("[-—/无否×]+|[未不].*")
DENIED = re.compile("(?:[未不没][能予有获]?|取消)(?:[升晋定][段级升]|通过|达标|资格)|[候替]补")
NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[-·•.' ]){1,29}")
NOT_A_NAME = re.compile("合计|总计|协会|棋院|棋社|道场|委会|裁判|编排|日期|名单|备注|公示|盖章|签[名字]")

Block = dict[str, int]  # A meaning, and its column.


def read_table(rows: list[list[str]]) -> Listing | None:
    """None unless a header names the players' column and a grade can be told."""
    listing, heading, group = Listing(), Heading(), None
    blocks: list[Block] = []
    labels: list[str] = []
    for number, row in enumerate(rows):
        cells = [clean_name(cell) for cell in row]
        if found := _header(cells):
            blocks, labels = found, cells
        elif len(set(cells) - {""}) == 1 and (stated := read_heading(" ".join(cells))) != Heading():
            heading, group = stated, None
        else:
            for block in blocks:
                values = {meaning: cells[column] for meaning, column in block.items() if column < len(cells)}
                group = values.get("group") or group  # A merged cell has its text in the first row.
                units = {meaning: labels[column] for meaning, column in block.items()}
                _read_row(listing, number, values, units, replace(heading, group=group or heading.group))
    return listing if any(entry.heading.to_grade for entry in listing.entries) else None


def _header(cells: list[str]) -> list[Block]:
    """Lists printed side by side repeat their columns."""
    blocks: list[Block] = [{}]
    for column, cell in enumerate(cells):
        meanings = (meaning for meaning, words in COLUMNS.items() if re.fullmatch(words, cell))
        if meaning := next(meanings, None):
            if meaning in blocks[-1] and meaning != "result":
                blocks.append({})
            blocks[-1][meaning] = column
    for block in blocks:
        if "grade" in block and block.keys() & {"from_grade", "to_grade"}:  # 现段位 is whichever is missing.
            block.setdefault("to_grade" if "from_grade" in block else "from_grade", block["grade"])
    return [block for block in blocks if "name" in block]


def _read_row(
    listing: Listing, line: int, values: dict[str, str], labels: dict[str, str], above: Heading
) -> None:
    name, written = values.get("name", ""), values.get("to_grade", "")
    if not name or NOT_A_NAME.search(name) or stated_counts(name) or NOT_PROMOTED.fullmatch(written):
        return
    if not written and {"to_grade", "result"} <= labels.keys():  # A ranking, in which only some go up.
        return
    if NOT_PROMOTED.fullmatch(values.get("passed", "是") or "否"):
        return
    if DENIED.search(note := values.get("note", "")):
        listing.doubts.append(f"第 {line + 1} 行的{name}注明“{note[:30]}”，没有计入。")
        return
    if not NAME.fullmatch(name):
        if sum(map(bool, values.values())) > 1:
            listing.doubts.append(f"第 {line + 1} 行的“{name[:30]}”不像姓名，没有计入。")
        return

    move = read_heading(written)
    before = _grade(values.get("from_grade", ""), labels.get("from_grade", "")) or move.from_grade
    after = _grade(written, labels.get("to_grade", "")) or move.to_grade or above.to_grade
    if not after and "to_grade" not in labels:
        after = _grade(values.get("grade", ""), labels.get("grade", ""))
    if not after:
        listing.doubts.append(f"第 {line + 1} 行读不出{name}晋升后的段级位。")
    elif after == before:
        return
    heading = Heading(above.group, before or above.from_grade, after)
    listing.entries.append(Entry(name, line, heading, note or None))


def _grade(cell: str, label: str) -> str | None:
    """A bare number takes its unit from the column's label."""
    units = set(re.findall("[段级](?!别)", label.replace("等级", "")))
    return clean_grade(cell) or (clean_grade(cell + units.pop()) if len(units) == 1 else None)
