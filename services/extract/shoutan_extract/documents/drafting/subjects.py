"""Which groups a clause is about."""

import re

from shoutan_extract.documents.evidence import plain

BY_NAME, BY_CLASS, BY_DEFAULT = range(3)  # How far a clause is from naming the group.
EVERY_GROUP = "各个?组别?|每组|所有组别?|本组|该组"

_COUNT = r"[\d一二两三四五六七八九十]{1,2}"
_GRADES = rf"(?:业余)?(?:{_COUNT}[段级]?[-—–~～至升])?{_COUNT}[段级]"
_STEM = rf"{_GRADES}|定段|无级|U\d\d?|[A-H甲乙丙丁]|[男女]子|幼儿|儿童|少年|成人"
# A lone number may count the items, as in 2、3段组, unless a verb or another number stands by it.
_BARE_NUMBERS = rf"(?:(?<=[设分为有])|(?=(?:{_COUNT}、){{2}}))(?:{_COUNT}、)+{_COUNT}[段级]"
SHORTHAND = re.compile(
    r"(?<![\dA-Z十段级余])(?<![升定至到予])(?<![升定]为)"  # Not within a word, and no award: 升2段、2段组….
    rf"({_BARE_NUMBERS}|(?:(?:{_STEM})[、和及])+(?:{_STEM}))(?:[等共]?{_COUNT}个|等)?组别?"
)


def spelt_out(text: str) -> str:
    """1段、2段、3段组 and 1、2、3段三个组 both become 1段组、2段组、3段组."""

    return SHORTHAND.sub(lambda shorthand: "、".join(groups_in(shorthand)), text)


def groups_in(shorthand: re.Match[str]) -> list[str]:
    stems = re.split("[、和及]", shorthand[1])
    unit = stems[-1][-1]
    return [f"{stem}{unit}组" if re.fullmatch(_COUNT, stem) else f"{stem}组" for stem in stems]


class Subjects:
    def __init__(self, names: list[str]) -> None:
        self.names = names
        self._spellings = {plain(name): name for name in names}
        spelt = "|".join(map(re.escape, sorted(self._spellings, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![\d升-])(?P<name>{spelt})|各?(?P<kind>[段级])位各?组|{EVERY_GROUP}")

    def of(self, clause: str, *, dan_takes_entry_group: bool = False) -> dict[str, int]:
        """A clause that names no group is about all of them; one that names an unknown group, about none.

        定段组 is for kyu players, but promotes to dan: whether 段位组 covers it depends on the topic.
        """
        if "组" in self.without(clause):
            return {}
        about: dict[str, int] = {}
        for found in self._pattern.finditer(spelt_out(plain(clause))):
            if found["name"]:
                about[self._spellings[found["name"]]] = BY_NAME
            elif found["kind"]:
                members = (name for name in self.names if found["kind"] in name)
                about = {n: BY_CLASS for n in members if dan_takes_entry_group or "定段" not in n} | about
        return about if self.are_named(clause) else dict.fromkeys(self.names, BY_DEFAULT)

    def are_named(self, text: str) -> bool:
        return "组" in re.sub(EVERY_GROUP, "", text)

    def without(self, clause: str) -> str:
        return "".join(self._pattern.sub("", spelt_out(plain(clause))).split())
