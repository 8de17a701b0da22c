"""Whom and what a question is about, given its own words and what the conversation remembers."""

from collections.abc import Callable

from shoutan_chat.reading.family import children_meant, introductions, next_children, recall
from shoutan_chat.reading.mentions import Mentions
from shoutan_chat.reading.roster import Roster
from shoutan_chat.reading.subject import RECENT_TURNS, Focus, Subject, next_focus
from shoutan_chat.reading.vocabulary import CHILD, LINK, PERSONAL_TOPICS, PRONOUN, THEY, Topic
from shoutan_tournament.views import GroupView, PlayerView


def find_subject(mentions: Mentions, roster: Roster, focus: Focus, turn: int) -> Subject:
    child = recall(children_meant(focus.child, mentions.text), roster)
    recent = recall(focus.recent, roster) if turn - focus.recent_turn <= RECENT_TURNS else child
    if focus.listed and THEY.search(mentions.text):
        recent = recall(focus.listed, roster)
    last_group = roster.tournament.find_group(focus.group) if focus.group else None
    groups = mentions.groups or ([last_group] if last_group else [])
    subject = Subject(mentions, topics=set(mentions.topics), places=mentions.places)

    _add_named(subject, roster, known=child + recent)
    if not mentions.names and not _add_chosen_namesake(subject, recent, roster):
        _add_numbered(subject, roster, groups)
    named = list(subject.players)
    if mentions.opens_with_stranger and not (named or subject.unknown):
        subject.lacks_player = True
    elif _points_back(subject, bool(introductions(mentions, named))):
        subject.players = (child if CHILD.search(mentions.text) else recent) + named
        subject.lacks_player = not (subject.players or mentions.rounds or Topic.PROMOTION in mentions.topics)
    subject.players = list(dict.fromkeys(subject.players))

    subject.groups = list(dict.fromkeys(player.group for player in subject.players)) or groups
    if not subject.topics and not mentions.unexplained and mentions.text.rstrip("?").endswith("呢"):
        subject.topics = {topic for topic in Topic if topic.name in focus.topics}  # 那1段组呢
        subject.places = focus.places

    subject.focus = next_focus(focus, subject, roster, turn)
    subject.focus.child = next_children(focus.child, mentions, named, just_spoken_of=recent == child)
    return subject


def _add_named(subject: Subject, roster: Roster, known: list[PlayerView]) -> None:
    for name in subject.mentions.names:
        players = _narrowed(name.players, subject.mentions)
        if len(players) == len(name.players) and not subject.mentions.asks_for_all:
            players = [player for player in players if player in known] or players
        # Namesakes all get a card. Different names that sound or end alike are only suggested.
        if len({player.name for player in players}) == 1:
            subject.players += players
        else:
            subject.unknown[name.text] = players or roster.near(name.text)


def _add_chosen_namesake(subject: Subject, recent: list[PlayerView], roster: Roster) -> bool:
    """小松围棋的那个, in reply to being asked which, and then 另一个呢."""
    if len(recent) == 1 and "另" in subject.mentions.text and subject.mentions.asks_for_all:
        subject.players += [player for player in roster.bearing(recent[0].name) if player not in recent]
    if len(recent) > 1 and len({player.name for player in recent}) == 1:
        chosen = _narrowed(recent, subject.mentions)
        if len(chosen) < len(recent) and subject.topics <= PERSONAL_TOPICS:
            subject.players += chosen
    return bool(subject.players)


def _add_numbered(subject: Subject, roster: Roster, groups: list[GroupView]) -> None:
    if subject.mentions.number_is_a_date or subject.mentions.unknown_groups:
        return
    for number in subject.mentions.numbers:
        bearers = (group.players.get(number) for group in groups or roster.tournament.groups)
        players = _narrowed([player for player in bearers if player], subject.mentions)
        if len(players) == 1:
            subject.players += players
        else:
            subject.unknown[f"{number}号"] = players


def _narrowed(players: list[PlayerView], mentions: Mentions) -> list[PlayerView]:
    clues: list[Callable[[PlayerView], bool]] = [
        lambda player: player.group in mentions.groups,
        lambda player: player.team in mentions.teams,
        lambda player: player.number in mentions.numbers,
    ]
    for fits in clues:
        players = list(filter(fits, players)) or players
    return players


def _points_back(subject: Subject, introduces: bool) -> bool:
    """Whether the question is about somebody from earlier, perhaps beside those that it names."""
    mentions = subject.mentions
    word = CHILD.search(mentions.text) or PRONOUN.search(mentions.text)
    if mentions.names:
        if not word or introduces:
            return False
        linked = LINK.search(mentions.text, word.end(), mentions.names[0].start)
        return bool(linked or (CHILD.match(word[0]) and mentions.text.startswith("呢", word.end())))
    if subject.players or subject.unknown:
        return False
    if word:
        return bool(mentions.topics) or not mentions.about_regulations
    elsewhere = mentions.teams or mentions.groups or mentions.unknown_groups or mentions.boards
    personal = mentions.topics <= PERSONAL_TOPICS and (mentions.topics or mentions.rounds)
    general = mentions.about_regulations and mentions.topics.isdisjoint({Topic.PROMOTION, Topic.PAIRING})
    return bool(personal and not (elsewhere or general or mentions.unexplained))
