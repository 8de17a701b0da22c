"""A promotion list in prose: the model's submission and its checks, and code's reading without one."""

import re
from collections.abc import Iterator

from pydantic import BaseModel, Field

from shoutan_common.messages import Text
from shoutan_extract.documents.evidence import Evidence, letters, plain
from shoutan_extract.documents.promotions.entries import Entry, Heading, Listing, read_heading
from shoutan_extract.documents.promotions.table import DENIED, NOT_A_NAME
from shoutan_tournament.rules.spelling import clean_grade, clean_name

# A name stands between marks or these words, so that 吴明 is not found in 吴明轩.
BEFORE_NAME = r"(?:(?<![^\W\d])|(?<=[和及与手员有为予]))"
AFTER_NAME = r"(?:(?![^\W\d])|(?=[和及与等由从晋升定]|同学|棋手))"
LISTED = re.compile(
    r"([\u3400-\u9fff]\s*[\u3400-\u9fff]{1,3}(?:·[\u3400-\u9fff]+)*)\s*(?:[（(](.{1,30}?)[）)])?"
)
SEPARATORS = re.compile(r"[\s、，,；;。]*")


class Player(BaseModel):
    name: Text = Field(min_length=1, max_length=30, description="As written, without padding spaces.")
    note: Text | None = Field(
        default=None, max_length=100, description="A remark beside the name, word for word. Not the club."
    )


class Section(BaseModel):
    quote: str = Field(description="The heading, or the row, that states these players' grades.")
    group: Text | None = Field(default=None, max_length=50, description="Their group, if the quote names it.")
    from_grade: Text | None = Field(
        default=None, description="As 1段 or 5级. Null unless the quote states it."
    )
    to_grade: Text | None = Field(default=None, description="As 1段 or 5级. Null unless the quote states it.")
    players: list[Player] = Field(description="All of them, in order. 吴　明 is one name.")


class Announcement(BaseModel):
    """Submit everyone who is promoted. Titles, signatures, referees, clubs and dates are not players."""

    sections: list[Section] = Field(
        description="In the document's order, one for each run of players with the same grades. "
        "Empty if the document is no promotion list."
    )


def checked(submitted: Announcement, text: str) -> Listing:
    listing, evidence, lines = Listing(), Evidence(text), text.split("\n")
    in_force = list(_awards_in_force(lines))
    unclaimed = text
    for section in submitted.sections:
        heading = _supported(section, evidence.find(section.quote) or "", listing)
        for player in section.players:
            spelt = r"[ \u3000\xa0]*".join(map(re.escape, player.name.replace(" ", "")))
            if not (found := re.search(BEFORE_NAME + spelt + AFTER_NAME, unclaimed)):
                listing.warnings.append(f"原文里没有“{player.name}”这个姓名，已舍弃。")
                continue
            unclaimed = unclaimed[: found.start()] + "_" * len(found[0]) + unclaimed[found.end() :]
            line = text.count("\n", 0, found.start())
            note = Evidence(lines[line]).find(player.note or "")
            entry = Entry(clean_name(found[0]), line, heading, note)
            listing.entries.append(entry)
            if (above := in_force[line]) and heading.to_grade and heading.to_grade not in above:
                listing.doubts.append(f"{entry.name}被读作升{heading.to_grade}，但原文列在{above[0]}之下。")
    return listing


def _supported(section: Section, quote: str, listing: Listing) -> Heading:
    stated, said = read_heading(quote), plain(quote).replace("初段", "1段")
    grades = []
    for written, certain in ((section.from_grade, stated.from_grade), (section.to_grade, stated.to_grade)):
        grade = clean_grade(written or "")
        if written and not (grade and re.search(rf"(?<!\d){grade}", said)) and not certain:
            listing.warnings.append(f"原文里找不到“{written}”的依据，这个段级位已舍弃。")
            grade = None
        grades.append(certain or grade)
    group = section.group if section.group and letters(section.group) in letters(quote) else None
    return Heading(group or stated.group, *grades)


def _awards_in_force(lines: list[str]) -> Iterator[list[str]]:
    """For each line, the grades that it awards, or else those of the nearest line above that does."""
    grades: list[str] = []
    for line in lines:
        headings = map(read_heading, re.split("[，,；;。]", line))
        grades = [heading.to_grade for heading in headings if heading.to_grade] or grades
        yield grades


def read_prose(text: str) -> Listing:
    """Headings that award a grade, each followed by nothing but names."""
    listing, heading, is_open = Listing(), None, False
    for number, line in _passages(text):
        if (stated := read_heading(line)).to_grade:
            heading, is_open, line = stated, True, "".join(re.split("[：:]", line, maxsplit=1)[1:])
        if DENIED.search(line) or (stated.group and not stated.to_grade):
            is_open = False
        if not heading or NOT_A_NAME.search(line) or re.search("特此|通知|附件", line):
            continue
        if (names := _names(line)) is not None and is_open:
            listing.entries += [Entry(name, number, heading, note) for name, note in names]
        elif names or len(re.findall(r"(?<!\w)[\u3400-\u9fff]{2,3}(?!\w)", line)) > 1:
            listing.doubts.append(f"读不懂这一行，其中的姓名没有计入：“{line.strip()[:60]}”")
        elif names is None and listing.entries and listing.entries[-1].heading is heading:
            is_open = False  # Other words end a run of names.
    return listing


def _passages(text: str) -> Iterator[tuple[int, str]]:
    """Each with its line's number. One line may hold several headings."""
    for number, line in enumerate(text.split("\n")):
        for passage in re.split(r"[；;。](?=[^；;。]*[：:])", line):
            yield number, passage


def _names(line: str) -> list[tuple[str, str | None]] | None:
    """None if the line holds anything else."""
    names, place = [], len(line) - len(line.lstrip())
    while place < len(line):
        found = LISTED.match(line, place)
        if not found or re.match(r"\w{2}", line[found.end() - 1 : found.end() + 1]):
            return None
        names.append((clean_name(found[1]), found[2]))
        place = gap.end() if (gap := SEPARATORS.match(line, found.end())) else found.end()
    return names
