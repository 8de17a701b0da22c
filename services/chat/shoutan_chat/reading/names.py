"""The names in a question. A name that is not on the sheets must never pass for one that is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from shoutan_chat.reading.roster import Roster
from shoutan_chat.reading.vocabulary import PARTICLES, SURNAMES, WORDS
from shoutan_tournament.views import PlayerView

BLANK = " "  # Stands for what has been understood, so that positions stay the same.
MAX_GUESSES = 12  # A long text has many unknown words, and guessing is the slow part.

_RUN = re.compile(r"[\u3400-\u9fff]+|[a-z]{4,}")

# 高兴 and 李成功 are made of everyday words. Only their place in the sentence shows them to be names.
_BEFORE_A_NAME = r"(?<![^\W那问查下看叫是和跟])"
_SURNAME_AND_WORD = re.compile(f"{_BEFORE_A_NAME}.[胜想为本得同前][胜才]?")
_NEVER_A_NAME = r"(?!马上|周[末一二三四五六日天]|何时|于是|万一|谢|白|[高连]几|连[赢输下])"
_LIKE_A_NAME = rf"[{''.join(SURNAMES)}][^\W了吗啊吧的不]{{0,2}}?|成功|希望|厉害|同学"
_AFTER_A_NAME = (
    r"(?:现在|目前|今天|[上下]午|这次|[下上这第]\w{0,2}[轮盘局])*"
    r"(?:对|[跟和]谁|几|排|第几|在[几哪第]|坐|赢|输|执|能[升定]|是[哪我黑白第]|的(?!话)|[成战]绩|名次|积分"
    r"|多少分|怎么样|呢|[,?]|$)"
)
_EVERYDAY_NAME = re.compile(f"{_BEFORE_A_NAME}{_NEVER_A_NAME}(?:{_LIKE_A_NAME})(?={_AFTER_A_NAME})")


@dataclass(frozen=True)
class Name:
    start: int
    text: str
    players: list[PlayerView]  # Everyone who bears it; nobody if it is unknown.

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def blank(match: re.Match[str]) -> str:
    return BLANK * len(match[0])


def without(text: str, name: Name) -> str:
    return text[: name.start] + BLANK * len(name.text) + text[name.end :]


def strange_words(text: str) -> str:
    """The text less its everyday words."""
    return PARTICLES.sub(blank, WORDS.sub(blank, text))


def exact_names(text: str, roster: Roster) -> list[Name]:
    """The longest at each place, so that 沈宁远 is not also 沈宁. 很高兴 names nobody."""
    names: list[Name] = []
    for start in range(len(text)):
        if not names or start >= names[-1].end:
            pieces = (text[start : start + length] for length in roster.name_lengths)
            piece = next((piece for piece in pieces if piece in roster.names), None)
            if piece and not (WORDS.fullmatch(piece) and text[:start].endswith(tuple("很真太好不挺"))):
                names.append(Name(start, piece, roster.names[piece]))
    return names


def settle_names(text: str, rest: str, exact: list[Name], roster: Roster) -> tuple[list[Name], bool]:
    """Every name, and whether something unexplained is left. `rest` is `text` less all that is understood."""
    unread, rest = rest, WORDS.sub(blank, rest)
    names = []
    for name in exact:
        names.append(whole := _widened(name, text, PARTICLES.sub(blank, rest), roster))
        rest = without(rest, whole)
    for run in list(_RUN.finditer(PARTICLES.sub(blank, rest)))[:MAX_GUESSES]:
        if rest[run.start() : run.end()] == run[0] and (guess := _guess(run, text, rest, roster)):
            names.append(guess)
            rest = without(rest, guess)
    for name in list(_everyday_names(text, unread, names)):
        names.append(name)
        rest = without(rest, name)
    unexplained = any(len(run) > 1 for run in _RUN.findall(PARTICLES.sub(blank, rest)))
    return sorted(names, key=lambda name: name.start), unexplained


def _everyday_names(text: str, unread: str, found: list[Name]) -> Iterator[Name]:
    for word in _EVERYDAY_NAME.finditer(text):
        is_taken = any(name.start < word.end() and word.start() < name.end for name in found)
        is_everyday = not strange_words(word[0])[1:].strip()
        if is_everyday and not is_taken and unread.startswith(word[0], word.start()):
            yield Name(word.start(), word[0], [])


def _widened(name: Name, text: str, strange: str, roster: Roster) -> Name:
    """沈宁静 and 张许川 hold a known name, but are other people."""
    before = strange[max(name.start - 1, 0) : name.start]
    after, beyond = strange[name.end : name.end + 1], strange[name.end + 1 : name.end + 2]
    short, alone = len(name.text) == 2, bool(_RUN.match(after)) and not _RUN.match(beyond)
    likely = after in roster.name_characters
    if (likely or alone) if short else (likely and alone):
        start, longer = name.start, text[name.start : name.end + 1]
    elif short and before in roster.surnames:
        start, longer = name.start - 1, text[name.start - 1 : name.end]
    else:
        return name
    return Name(start, longer, roster.sounding_like(longer))


def _guess(run: re.Match[str], text: str, rest: str, roster: Roster) -> Name | None:
    if run[0].isascii():
        players = roster.sounding_like(run[0])
        return Name(run.start(), run[0], players) if players else None
    return _homophone(run, text, rest, roster) or next(_other_names(run, text, roster), None)


def _homophone(run: re.Match[str], text: str, rest: str, roster: Roster) -> Name | None:
    for length in (4, 3, 2):
        for start in range(max(run.start() - length + 1, 0), min(run.end(), run.start() + 8)):
            piece = text[start : start + length]
            if len(piece) < length or not _RUN.fullmatch(piece):
                continue
            players = roster.sounding_like(piece)
            if length == 2:  # Many everyday words sound like a short name, so ask for more.
                covers_run = start <= run.start() and run.end() <= start + 2
                whole = covers_run and BLANK not in rest[start : start + 2]
                players = [player for player in players if whole and set(piece) & set(player.name)]
            if players:
                return Name(start, piece, players)
    return None


def _other_names(run: re.Match[str], text: str, roster: Roster) -> Iterator[Name]:
    """A full name that nobody here bears, a given name on its own, or a nickname such as 豆豆 or 小明."""
    word, introduced = run[0], text[: run.start()].endswith("叫")
    for offset, character in enumerate(word[:8]):
        start, piece = run.start() + offset, word[offset : offset + 3]
        if piece[:2] in roster.given_names and len(word) - offset != 3:
            yield Name(start, piece[:2], roster.given_names[piece[:2]] if offset == 0 else [])
        if character in roster.surnames and len(piece) > 1:
            typical = roster.name_characters.issuperset(piece[1:2]) or piece[2:] in roster.name_characters
            if typical or word == piece:
                yield Name(start, word if offset == 0 and len(word) == 4 else piece, [])
    if len(word) == 2 and word[0] in ("小", "阿", word[1]) and word[1] in roster.name_characters:
        yield Name(run.start(), word, [])
    # In 王胜 and 李想, the given name is an everyday word.
    if word in roster.surnames and (whole := _SURNAME_AND_WORD.match(text, run.start())):
        yield Name(run.start(), whole[0], [])
    if introduced and len(word) <= 4:
        yield Name(run.start(), word, [])
