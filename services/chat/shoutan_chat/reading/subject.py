"""A question's subject, and what the conversation remembers of it."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from shoutan_chat.reading.family import Remembered
from shoutan_chat.reading.mentions import Mentions
from shoutan_chat.reading.places import Places, players_at
from shoutan_chat.reading.roster import Roster
from shoutan_chat.reading.vocabulary import Topic
from shoutan_tournament.views import GroupView, PlayerView

MAX_REMEMBERED = 10
RECENT_TURNS = 2  # For so long 他 is the player last spoken of. After that, it is the user's own child again.


class Focus(BaseModel):
    """What a conversation remembers with no model. Namesakes are all kept until one is chosen."""

    child: list[Remembered] = []  # Introduced as the user's own, or else the first to be named.
    recent: list[Remembered] = []
    recent_turn: int = -RECENT_TURNS
    listed: list[Remembered] = []  # Whom the last answer listed, and 他们 now means.
    group: str | None = None
    topics: list[str] = []
    places: Places | None = None


@dataclass
class Subject:
    mentions: Mentions
    players: list[PlayerView] = field(default_factory=list)
    unknown: dict[str, list[PlayerView]] = field(default_factory=dict)  # With whom each may be meant for.
    groups: list[GroupView] = field(default_factory=list)
    topics: set[Topic] = field(default_factory=set)
    places: Places | None = None
    focus: Focus = field(default_factory=Focus)  # As it is after this question.
    lacks_player: bool = False  # It points back to somebody whom the conversation does not know.

    @property
    def group_topics(self) -> set[Topic]:
        """What is asked of whole groups: their games, their ranking or their promotion."""
        mentions = self.mentions
        topics = self.topics & {Topic.PROMOTION, Topic.LEADERS}
        if self.players:
            return topics
        if self.unknown or mentions.teams or (self.lacks_player and not topics):
            return set()
        if not (mentions.groups or mentions.boards or mentions.rounds or topics):
            return {Topic.LEADERS} if Topic.RANK in self.topics and not mentions.about_regulations else set()
        only_names_a_group = not (self.topics or mentions.rounds)
        if Topic.PROMOTION not in topics and (Topic.RANK in self.topics or only_names_a_group):
            topics.add(Topic.LEADERS)
        if Topic.PAIRING in self.topics or (mentions.rounds and not topics):
            topics.add(Topic.PAIRING)
        return topics or ({Topic.LEADERS} if Topic.RESULTS in self.topics else set())


def next_focus(old: Focus, subject: Subject, roster: Roster, turn: int) -> Focus:
    mentions, places, listed = subject.mentions, subject.places, _listed(subject, roster)
    focus = old.model_copy(update={"topics": [topic.name for topic in subject.topics], "places": places})
    focus.listed = list(map(Remembered.of, listed[:MAX_REMEMBERED]))
    if subject.players or subject.unknown or mentions.opens_with_stranger:
        focus.recent, focus.recent_turn = list(map(Remembered.of, subject.players[:MAX_REMEMBERED])), turn
    elif listed and (mentions.boards or (places and places[0] == places[1])):
        # After 第1名是谁, 他 is whoever that was. Where that is in doubt, the parent is asked.
        is_plain = len(listed) == 1 and not mentions.about_regulations
        focus.recent, focus.recent_turn = focus.listed if is_plain else [], turn
    if len(subject.groups) == 1:
        focus.group = subject.groups[0].name
    return focus


def _listed(subject: Subject, roster: Roster) -> list[PlayerView]:
    """The players whom a question picks out by their places, board or team. 冠军有什么奖 picks out nobody."""
    mentions, groups = subject.mentions, subject.groups or roster.tournament.groups
    in_general = mentions.about_regulations and Topic.PROMOTION not in subject.topics
    if subject.players or subject.unknown or in_general or mentions.asks_whether_there:
        return []
    if mentions.teams:
        groups = mentions.groups or roster.tournament.groups
        return [each for team in mentions.teams for each in roster.members[team] if each.group in groups]
    if places := subject.places:
        return [each for group in groups for each in players_at(places, group, mentions.ranked_after(group))]
    return [
        player
        for group in groups
        if mentions.boards and group.latest_round
        for player in group.players.values()
        for game in player.pairings
        if game.board in mentions.boards and game.round in (mentions.rounds or [group.latest_round.number])
    ]
