"""Which groups a clause is about."""

import re

from shoutan_extract.documents.evidence import plain

BY_NAME, BY_CLASS, BY_DEFAULT = range(3)  # How far a clause is from naming the group.
EVERY_GROUP = "各个?组别?|每组|所有组别?|本组|该组"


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
        for found in self._pattern.finditer(plain(clause)):
            if found["name"]:
                about[self._spellings[found["name"]]] = BY_NAME
            elif found["kind"]:
                members = (name for name in self.names if found["kind"] in name)
                about = {n: BY_CLASS for n in members if dan_takes_entry_group or "定段" not in n} | about
        return about if self.are_named(clause) else dict.fromkeys(self.names, BY_DEFAULT)

    def are_named(self, text: str) -> bool:
        return "组" in re.sub(EVERY_GROUP, "", text)

    def without(self, clause: str) -> str:
        return "".join(self._pattern.sub("", plain(clause)).split())
