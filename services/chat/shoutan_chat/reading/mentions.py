"""What a question's own words name, before the conversation is taken into account."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from shoutan_chat.passages import asks_about_regulations
from shoutan_chat.reading.names import BLANK, Name, blank, exact_names, settle_names, strange_words, without
from shoutan_chat.reading.places import Places, read_places
from shoutan_chat.reading.roster import Roster, with_digits
from shoutan_chat.reading.vocabulary import ABOUT_RULES, CHILD, PERSONAL_TOPICS, Topic
from shoutan_tournament.rules.spelling import NUMERAL, name_key
from shoutan_tournament.views import GroupView

T = TypeVar("T")

_COUNTING = re.compile(
    rf"[第前]{NUMERAL}|(?:{NUMERAL}[-—~到至升])?{NUMERAL}[轮段级号台桌个位盘局场把分连次]|初段"
)
_NUMBER = re.compile(
    r"(?<![\d月])0*(\d{1,4})号(?![台桌楼门线馆厅口]|[上下中]午|[早晚]上|几点)|编号[是为:]?0*(\d{1,4})"
    r"|组#?0*(\d{1,4})(?=$|[,?的是在下第几]|对[谁手])"
)
_ROUND = re.compile(r"第(\d{1,3})[轮局盘场]|(?<![\d前共了赛])(\d{1,2})轮")
_BOARD = re.compile(r"(\d{1,4})号?[台桌]")
_OF_A_PERSON = re.compile(r"(?:现在|[下上这第]\w{0,2}[轮盘局])?(?:[对跟和]谁|几分|排?第几|在?[几哪]台|赢|输)")
_BEING_THERE = re.compile(
    r"(?:[是拿得进离距比夺冲排保争坐当能会]|(?<!现)在)[了到上住]?(?:[第前冠亚季]|最后|倒数|垫底|\d+[台桌])"
    r"|(?:名|军|领先|垫底|[台桌])了?吗|有戏|希望|机会"
)
_HOPED_GRADE = re.compile(r"(?:[升定][上到为]?\d+[段级]|(?<=[能以要想够望])定段)(?!组)")  # It is no group.
_GROUP = re.compile(r"(?:\d+[-升])?\d+[段级]组|(?<![a-z])[a-z]组|[甲乙丙丁]组")


@dataclass(frozen=True)
class Mentions:
    text: str  # The question, in the form that the names' positions refer to.
    rest: str  # The same, less its names and teams.
    bare: str  # The same, less its teams, groups and known names, with every position kept.
    names: list[Name]
    teams: list[str]
    groups: list[GroupView]
    unknown_groups: list[str]
    numbers: list[str]
    rounds: list[int]
    boards: list[int]
    places: Places | None
    topics: set[Topic]
    unexplained: bool  # It holds words that are neither everyday ones nor known names.

    @property
    def asks_for_all(self) -> bool:
        return bool(re.search("另一|另外|两个|几个|同名|重名", self.text))

    @property
    def asks_whether_there(self) -> bool:
        """能拿冠军吗 and 是在第2台吗 are about the player spoken of, not about whoever is there."""
        return bool(_BEING_THERE.search(self.rest)) and not re.search(
            r"谁|哪[个位些]|排第\d+名?的", self.rest
        )

    def ranked_after(self, group: GroupView) -> int | None:
        """The round whose standings are asked for, if not the latest."""
        return next((number for number in self.rounds if 0 < number <= group.standings().after_round), None)

    @property
    def number_is_a_date(self) -> bool:
        """3号几点开始 and 8号还有比赛吗, but not 8号对谁 or 8号呢."""
        if self.about_regulations:
            return Topic.PROMOTION not in self.topics
        of_a_player = re.search(r"编号|号(?:\W|$|[呢的是叫选棋小同])", self.rest)
        too_high = any(int(number) > 31 for number in self.numbers)
        about_play = self.groups or self.teams or self.rounds or self.topics & PERSONAL_TOPICS
        return not (of_a_player or too_high or about_play)

    @cached_property
    def opens_with_stranger(self) -> bool:
        """Kevin下一轮对谁 asks about somebody, who is not the player spoken of before."""
        opening = re.match(r" {0,4}[^\W\d]{2,}", strange_words(self.rest))
        if not opening or self.groups or self.teams or self.numbers or CHILD.search(opening[0]):
            return False
        return bool(_OF_A_PERSON.match(self.rest, opening.end())) and not self.about_regulations

    @cached_property
    def about_regulations(self) -> bool:
        return bool(ABOUT_RULES.search(self.rest)) or asks_about_regulations(self.rest)


def read_mentions(question: str, roster: Roster) -> Mentions:
    text = name_key(question)
    teams, rest = _take(text, roster.teams)
    exact = exact_names(rest, roster)
    for name in exact:
        rest = without(rest, name)
    short_teams, rest = _take(rest, roster.short_teams, unless_before="市区县省杯")

    _, strange = _take(rest, roster.groups)
    names, unexplained = settle_names(text, _COUNTING.sub(blank, strange), exact, roster)
    for name in names:
        rest = without(rest, name)

    plain = with_digits(rest)
    groups, ungrouped = _take(_HOPED_GRADE.sub(blank, plain), roster.groups)
    return Mentions(
        text=text,
        rest=plain,
        bare=strange,
        names=names,
        teams=list(dict.fromkeys(teams + short_teams)),
        groups=groups,
        unknown_groups=_GROUP.findall(ungrouped),
        numbers=["".join(number) for number in _NUMBER.findall(plain)],
        rounds=[int("".join(number)) for number in _ROUND.findall(plain.replace("首轮", "第1轮"))],
        boards=list(map(int, _BOARD.findall(plain))),
        places=read_places(plain),
        topics={topic for topic in Topic if topic.shows_in(plain)},
        unexplained=unexplained,
    )


def _take(text: str, index: dict[str, list[T]], unless_before: str = "\0") -> tuple[list[T], str]:
    """What the text holds of the index, longest first, and the text less that. 11段 does not hold 1段."""
    found: list[T] = []
    for key in sorted((key for key in index if key in text), key=len, reverse=True):
        edge = r"(?<![a-z\d-])" if key[0].isascii() else ""
        text, count = re.subn(f"{edge}{re.escape(key)}(?![{unless_before}])", BLANK * len(key), text)
        found += index[key] if count else []
    return list(dict.fromkeys(found)), text
