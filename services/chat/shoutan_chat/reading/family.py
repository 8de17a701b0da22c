"""Who the user's children are. Only an introduction changes that: a comparison with somebody does not."""

import re
from typing import Literal, Self

from pydantic import BaseModel

from shoutan_chat.reading.mentions import Mentions
from shoutan_chat.reading.roster import Roster
from shoutan_chat.reading.vocabulary import CHILD, LINK
from shoutan_tournament.views import PlayerView

Kin = Literal["boy", "girl"] | None

# Matched against the words before a name, and after it, once teams and groups are taken out.
_INTRODUCES = re.compile(
    rf"(?:{CHILD.pattern})(?:[子女贝宝儿名字叫是就在的\W]|\d+号|(?:今年)?\w{{1,2}}岁了?)*$"
)
_CLAIMS = re.compile(rf"\W*就?是(?:{CHILD.pattern})(?!\w{{0,3}}[的对])")
_SOMEBODY_ELSE = re.compile(r"(?:的同学|(?<!小)朋友|对手|别人|邻居|同事)[家的孩子儿女叫是]*$")
_OF_SOMEBODY_ELSE = re.compile("的对手|的同学|,谁")
_CORRECTS = re.compile(r"[说打写搞]错")


class Remembered(BaseModel):
    group: str
    number: str
    name: str
    kin: Kin = None

    @classmethod
    def of(cls, player: PlayerView, kin: Kin = None) -> Self:
        return cls(group=player.group.name, number=player.number, name=player.name, kin=kin)

    def find(self, roster: Roster) -> list[PlayerView]:
        """Numbers can be dealt again when a sheet is corrected, so the name must agree."""
        bearers = roster.bearing(self.name)
        same = [each for each in bearers if (each.group.name, each.number) == (self.group, self.number)]
        return same or bearers


def recall(remembered: list[Remembered], roster: Roster) -> list[PlayerView]:
    return list(dict.fromkeys(player for each in remembered for player in each.find(roster)))


def children_meant(children: list[Remembered], text: str) -> list[Remembered]:
    """我女儿 is not the one who was introduced as 我儿子."""
    kin = _kin(text)
    fitting = [child for child in children if kin in (None, child.kin)]
    return fitting or [child for child in children if child.kin is None]


def introductions(mentions: Mentions, named: list[PlayerView]) -> list[tuple[Kin, list[PlayerView]]]:
    """我家孩子叫林知远, but not 我家孩子排在林知远前面吗. A child who is not on the sheets has no players."""
    if not mentions.names:
        word, by_number = CHILD.search(mentions.text), not LINK.search(mentions.text.partition("号")[0])
        return [(_kin(mentions.text), named)] if word and named and by_number else []
    found: list[tuple[Kin, list[PlayerView]]] = []
    position = 0
    for name in mentions.names:
        before, players = mentions.bare[position : name.start], [p for p in named if p in name.players]
        word = _INTRODUCES.search(before) or _CLAIMS.match(mentions.bare, name.end)
        is_other = _SOMEBODY_ELSE.search(before) or _OF_SOMEBODY_ELSE.match(mentions.bare, name.end)
        if word and not is_other:
            found.append((_kin(word[0]), players))
        elif found and before in ("和", "、") and re.search("两个|俩|三个", mentions.text[: name.start]):
            found.append((None, players))
        position = name.end
    return found


def next_children(
    children: list[Remembered], mentions: Mentions, named: list[PlayerView], just_spoken_of: bool
) -> list[Remembered]:
    if introduced := introductions(mentions, named):
        kins = {kin for kin, _ in introduced}
        siblings = [child for child in children if child.kin and kins.isdisjoint({None, child.kin})]
        return siblings + [Remembered.of(player, kin) for kin, players in introduced for player in players]
    if not named:
        return children
    if just_spoken_of and _CORRECTS.search(mentions.text):
        return [Remembered.of(player) for player in named if player.name == named[-1].name]
    if not children:  # Until told otherwise, the first to be named.
        first = [Remembered.of(player) for player in named if player.name == named[0].name]
        others = mentions.names and _SOMEBODY_ELSE.search(mentions.bare[: mentions.names[0].start])
        return [] if others else first
    # Naming one of two namesakes lets go of the other.
    chosen = [child for child in children for player in named if Remembered.of(player, child.kin) == child]
    settled = {child.name for child in chosen}
    return [child for child in children if child in chosen or child.name not in settled]


def _kin(text: str) -> Kin:
    boy, girl = re.search("儿子|孙子|小子", text), re.search("女儿|闺女|孙女|丫头|姑娘", text)
    return None if bool(boy) == bool(girl) else "boy" if boy else "girl"
