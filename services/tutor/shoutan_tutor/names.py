"""A course's knowledge points, by any of their spellings."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from shoutan_common.courses import spelling
from shoutan_common.errors import NotFound


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def aliases(self) -> Sequence[str]: ...


class Names:
    def __init__(self, points: Iterable[Named]) -> None:
        self._names = {
            spelling(each): point.name for point in points for each in (point.name, *point.aliases)
        }

    def find(self, typed: str) -> str | None:
        return self._names.get(spelling(typed))

    def require(self, typed: str) -> str:
        if name := self.find(typed):
            return name
        raise NotFound(f"这门课没有“{typed[:50]}”这个知识点。")

    def mentioned_in(self, text: str) -> list[str]:
        """Longest spelling first, and not those that occur only inside a longer one."""
        rest, found = spelling(text), []
        for each in sorted((each for each in self._names if each in rest), key=len, reverse=True):
            if each in rest:
                rest = rest.replace(each, " ")
                found.append(self._names[each])
        return list(dict.fromkeys(found))
