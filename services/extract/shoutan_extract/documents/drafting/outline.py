"""The headings and labelled lines of regulations, however they are broken into lines."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from shoutan_extract.documents.evidence import GAP

CHAPTER = r"[一二三四五六七八九十]{1,3}\s*[、.．]|第[一二三四五六七八九十]{1,3}条"
ITEM = r"[（(][一二三四五六七八九十\d]{1,3}[）)]|\d{1,2}(?:、(?!\d)|[.．](?!\d+(?![\d—~升-]*[段级])))"
PLACEHOLDER = re.compile("^(?:详?见|待定|暂定$|另行|另定|稍后|将?[在于]?(?:赛前|报名).*(?:通知|公布))")
NUMBERED = re.compile(rf"\s*(?:({CHAPTER})|{ITEM})\s*")
_BREAK = re.compile(
    rf"\n|(?<=[\s。；;])(?=(?:{CHAPTER})(?![一二三四五六七八九十段级])|[（(][一二三四五六七八九十]+[）)])"
    rf"|(?<![一二三四五六七八九十])(?=(?:{CHAPTER})[\u4e00-\u9fff]{{2,6}}[：:])"
)
_SIGNATURE = re.compile(r"(?<=[\s。])\w{2,30}(?:协会|委会|棋院|中心|局)\s+[\d〇○二]\w{3}年\w+月\w+日(?!\S)")
_NEXT_LABEL = re.compile(r"[\s。；;，,…]+(?:承办|协办|支持|指导|赞助|报到)(?:单位|方|地点|时间)?[：:\s…]")
_LABEL = re.compile(r"[【\[]?((?:[\u4e00-\u9fff、] {0,4}){2,12}?)(?:[】\]][：:]?|\s*[：:;；\t]|$)\s*")
_TOPICS = "主办|举办 时间|日期 地点|赛场|地址 组别|分组 办法|赛制|规则 报名 奖 资格 升段|升级|定级"
MAX_LINES_BELOW = 6
WRAPPED_WIDTH = 0.8  # Of the longest line.


@dataclass
class Section:
    heading: str
    lines: list[str] = field(default_factory=list)  # Without their numbers. The first may be the heading's.


class Outline:
    def __init__(self, text: str) -> None:
        self.sections = [Section("")]
        lines = [line.strip() for line in _BREAK.split(_unwrapped(_SIGNATURE.sub("", text))) if line.strip()]
        has_chapters = sum(bool(re.match(CHAPTER, line)) for line in lines) > 2
        for line in lines:
            number = NUMBERED.match(line)
            line = line[number.end() :] if number else line
            label = _LABEL.match(line)
            if (number and number[1]) if has_chapters else (label and topics(label[1])):
                self.sections.append(Section(label[1].replace(" ", "") if label else line[:6]))
            self.sections[-1].lines.append(line)

    @property
    def topics(self) -> int:
        return topics(" ".join(section.heading for section in self.sections))

    def lines(self, heading: str, but_not: str = "(?!)") -> list[str]:
        """What the sections with such a heading say."""
        lines = []
        for section in self.sections:
            if re.search(heading, section.heading) and not re.search(but_not, section.heading):
                first, *rest = section.lines or [""]  # A text may begin with its first heading.
                label = _LABEL.match(first) if section.heading else None
                lines += [first[label.end() if label else 0 :], *rest]
        return list(filter(None, lines))

    def sentences(self, heading: str, but_not: str = "(?!)") -> list[str]:
        parts = (part.strip() for line in self.lines(heading, but_not) for part in line.split("。"))
        return list(filter(None, parts))

    def labelled(self, label: str, but_not_under: str = "(?!)") -> str | None:
        """What follows `label：`, or stands below the label, unless it only says 见附表 or 待定."""
        pattern = re.compile(rf"[【\[]?(?:{label})(?:[】\]][：:]?|\s*[：:;；]|\s|$)\s*")
        for section in self.sections:
            if re.search(but_not_under, section.heading):
                continue
            for index, line in enumerate(section.lines):
                if found := pattern.match(re.sub(r"^(\w)\s+(?=\w\s*[：:])", r"\1", line)):
                    below = takewhile(_is_unlabelled, section.lines[index + 1 : index + 1 + MAX_LINES_BELOW])
                    value = found.string[found.end() :] or GAP.join(below)
                    value = _NEXT_LABEL.split(value)[0].strip("。；; ")
                    if value and not PLACEHOLDER.match(value):
                        return value
        return None


def topics(text: str) -> int:
    """How many of the things that regulations speak of are named."""
    return sum(bool(re.search(topic, text)) for topic in _TOPICS.split())


def _is_unlabelled(line: str) -> bool:
    return not re.match(r"【|[\u4e00-\u9fff]{2,6}[：:]", line)


def _unwrapped(text: str) -> str:
    """A PDF or a picture breaks sentences at the margin."""
    lines = text.splitlines()
    widths = [len(line.encode("gb18030")) for line in lines]
    margin = max(WRAPPED_WIDTH * max(widths, default=0), 30)
    joined = []
    for line, width, following in zip(lines, widths, [*lines[1:], ""], strict=False):
        starts_anew = NUMBERED.match(following) or not _is_unlabelled(following) or "\t" in line + following
        ends = line.endswith(("。", "规程", "章程", "通知"))
        joined.append(line if width >= margin and not (starts_anew or ends) else line + "\n")
    return "".join(joined)
