"""What each tool replies. The tournament's facts are in memory, so most touch no database."""

from itertools import accumulate

from shoutan_chat.cards import cut_note
from shoutan_chat.cards.event import tournament_card
from shoutan_chat.cards.groups import promotion_card, round_card, standings_card
from shoutan_chat.cards.players import unknown_card
from shoutan_chat.facts import find_facts
from shoutan_chat.library import Dossier
from shoutan_chat.reading.subject import Focus
from shoutan_chat.tools.arguments import ForPlayer, InGroup, InRankings, InRound, InRulebook, InTournament

ROWS = 60
PASSAGE_CHARACTERS = 11_000  # With their separators, under a reply's limit.


def tournament(dossier: Dossier, _: InTournament) -> list[str]:
    return [tournament_card(dossier.tournament).text]


def rulebook(dossier: Dossier, asked: InRulebook) -> list[str]:
    if not dossier.passages.texts:
        return ["这个赛事还没有上传竞赛规程。"]
    found = dossier.passages.best(asked.question, len(dossier.passages.texts))
    lengths = accumulate(len(passage) + 2 for passage in found)
    shown = [passage for passage, length in zip(found, lengths, strict=True) if length <= PASSAGE_CHARACTERS]
    return shown + cut_note(shown, found, "段") or ["规程里没有找到相关内容，可以换个说法再查。"]


def rankings(dossier: Dossier, asked: InRankings) -> list[str]:
    return [
        standings_card(dossier.tournament.group(asked.group), ROWS, asked.from_rank, asked.after_round).text
    ]


def round_games(dossier: Dossier, asked: InRound) -> list[str]:
    boards = range(asked.from_board, asked.from_board + ROWS) if asked.from_board else ()
    return [round_card(dossier.tournament.group(asked.group), asked.round, ROWS, boards).text]


def player(dossier: Dossier, asked: ForPlayer) -> list[str]:
    """Read as a question is, so that a name is found, doubted or refused by the same rules."""
    group = dossier.tournament.group(asked.group).name if asked.group else ""
    who = f"{asked.player}号" if asked.player.isdecimal() else asked.player
    cards = find_facts(dossier, f"{group}，{who}", Focus(), 0).cards
    found = [card.text for card in cards if card.kind in ("player", "choice", "team")]
    return found or [unknown_card(asked.player, dossier.roster.near(asked.player)).text]


def promotions(dossier: Dossier, asked: InGroup) -> list[str]:
    groups = [dossier.tournament.group(asked.group)] if asked.group else dossier.tournament.groups
    wanted = {None, *(group.id for group in groups)}
    official = [
        " ".join(
            filter(None, [each.name, each.from_grade, each.to_grade and f"升{each.to_grade}", each.note])
        )
        for each in dossier.tournament.promotions
        if each.group_id in wanted
    ]
    listed = f"官方名单：{'、'.join(official)}" if official else "官方名单尚未公布。"
    return [*(promotion_card(group).text for group in groups), listed]
