"""The facts that a question needs, found by code before any model is called."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from shoutan_chat.cards import Fact, Notice, Passage
from shoutan_chat.cards.event import tournament_card, which_group
from shoutan_chat.cards.groups import places_card, promotion_card, round_card
from shoutan_chat.cards.players import namesakes_card, player_card, team_card, unknown_card
from shoutan_chat.library import Dossier
from shoutan_chat.reading.mentions import read_mentions
from shoutan_chat.reading.places import USUAL_ROWS
from shoutan_chat.reading.resolving import find_subject
from shoutan_chat.reading.subject import Focus, Subject
from shoutan_chat.reading.vocabulary import Topic
from shoutan_tournament.views import GroupView

MAX_CARDS = 12
MAX_PLAYERS = 6
MAX_GROUPS = 4  # Past this, a question that names no group is asked back.
MAX_ROWS = 30  # Of a ranking or a round.
PASSAGES = 3

NOTHING_FOUND = "没有找到相关的资料。可以问某位棋手的对阵和名次（请写全名）、某个组的排名，或者竞赛规程。"


@dataclass(frozen=True)
class Facts:
    cards: list[Fact]
    focus: Focus

    @property
    def for_model(self) -> list[str]:
        return _without_repeats(card.text for card in self.cards)

    @property
    def plain_answer(self) -> str:
        return "\n\n".join(_without_repeats(card.brief or card.text for card in self.cards)) or NOTHING_FOUND


def find_facts(dossier: Dossier, question: str, focus: Focus, turn: int) -> Facts:
    subject = find_subject(read_mentions(question, dossier.roster), dossier.roster, focus, turn)
    found = [
        *_about_players(subject),
        *_about_teams(subject, dossier),
        *islice(_about_groups(subject, dossier), MAX_CARDS),
    ]
    if subject.mentions.about_regulations or not found:
        passages = dossier.passages.best(subject.mentions.rest, PASSAGES - 1 if found else PASSAGES)
        found += [Passage(text=text) for text in passages]
    about_the_event = Topic.EVENT in subject.topics and not subject.players
    if about_the_event or (subject.mentions.about_regulations and not found):
        found.append(tournament_card(dossier.tournament))
    return Facts(found[:MAX_CARDS], subject.focus)


def _about_players(subject: Subject) -> Iterator[Fact]:
    bearers = defaultdict(list)
    for player in subject.players:
        bearers[player.name].append(player)
    asked = subject.topics | ({Topic.RESULTS} if subject.mentions.rounds else set())
    yield from (player_card(player, asked) for player in subject.players[:MAX_PLAYERS])
    if len(subject.players) > MAX_PLAYERS:
        yield Notice(text=f"问到了{len(subject.players)}位棋手，只列出前{MAX_PLAYERS}位。")
    yield from (namesakes_card(players) for players in bearers.values() if len(players) > 1)
    yield from (unknown_card(name, near) for name, near in subject.unknown.items())
    if subject.lacks_player:
        yield Notice(text="请问是哪位棋手？请写出对阵表上的全名。")


def _about_teams(subject: Subject, dossier: Dossier) -> Iterator[Fact]:
    if not (subject.players or subject.unknown):
        groups = subject.mentions.groups or dossier.tournament.groups
        for team in subject.mentions.teams:
            yield team_card(team, [each for each in dossier.roster.members[team] if each.group in groups])


def _about_groups(subject: Subject, dossier: Dossier) -> Iterator[Fact]:
    mentions, tournament = subject.mentions, dossier.tournament
    if mentions.unknown_groups:
        yield which_group(tournament, mentions.unknown_groups[0])
        return
    if not (topics := subject.group_topics):
        return
    groups = subject.groups or tournament.groups
    if len(groups) > MAX_GROUPS:  # Regulations create every group before any has a sheet.
        groups = [group for group in groups if group.players]
    if not 0 < len(groups) <= MAX_GROUPS:
        yield which_group(tournament)
        return
    for group in groups:
        yield from _about_group(group, topics, subject)


def _about_group(group: GroupView, topics: set[Topic], subject: Subject) -> Iterator[Fact]:
    mentions = subject.mentions
    if Topic.PROMOTION in topics:
        yield promotion_card(group)
    if Topic.PAIRING in topics:
        for number in mentions.rounds[:2] or [0]:
            yield round_card(group, number, MAX_ROWS, mentions.boards)
    if Topic.LEADERS in topics:
        yield places_card(group, subject.places or (1, USUAL_ROWS), MAX_ROWS, mentions.ranked_after(group))


def _without_repeats(texts: Iterable[str]) -> list[str]:
    """A player's outlook already holds all that the group's promotion card says."""
    kept: list[str] = []
    for text in texts:
        if not any(text in earlier for earlier in kept):
            kept.append(text)
    return kept
