"""Facts in plain Chinese, for the parent when no model speaks and for the model when one does."""

from collections.abc import Sequence

from shoutan_chat.facts import PlayerCard

COLOURS = {"black": "执黑，", "white": "执白，", None: ""}


def describe(card: PlayerCard) -> str:
    who = f"{card.name}（{card.group}{card.number}号）第{card.round}轮"
    if card.opponent is None:
        return f"{who}轮空。"
    board = f"在第{card.board}台" if card.board else ""
    return f"{who}{board}，{COLOURS[card.colour]}对手是{card.opponent}。"


def plain_answer(cards: Sequence[PlayerCard], why_no_more: str) -> str:
    facts = "\n".join(map(describe, cards)) or "没有找到问题里提到的棋手，请写出对阵表上的全名。"
    return f"{facts}（{why_no_more}）" if why_no_more else facts
