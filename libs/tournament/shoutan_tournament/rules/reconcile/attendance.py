"""Whether players who are missing from a round have left, or are on a page that has not come."""

from collections.abc import Container, Set

from shoutan_tournament.rules.reconcile.record import Finding
from shoutan_tournament.rules.reconcile.rounds import Round, Rounds

# More players than this share seldom leave between two rounds.
USUAL_WITHDRAWALS = 0.1


def incomplete_rounds(rounds: Rounds, entered: Set[str]) -> list[Finding]:
    fields = [entered, *(each.seated.keys() for each in rounds.values()), set()]
    findings = []
    for (number, current), before, after in zip(rounds.items(), fields, fields[2:], strict=False):
        # Whoever plays the next round had not left, so that round is the better witness.
        if cause := _why_incomplete(current, after or before):
            findings.append(
                Finding(number, f"第{number}轮的对阵可能不全（{cause}），没有据此判定任何人退赛。")
            )
    return findings


def _why_incomplete(current: Round, expected: Set[str]) -> str | None:
    absent = len(expected - current.seated.keys())
    if current.rows_unread and (absent or not expected):
        return "有的行没有读入"
    if current.vouched_for:
        return None
    if current.from_photo and absent:
        return f"照片上少了{absent}人"
    if expected and absent < 2:
        return None
    boards = {pairing.board for pairing in current.pairings if pairing.board}
    first = min(boards) if boards and expected else 1  # A hall may number its boards across the groups.
    if boards and max(boards) - first + 1 > len(current.pairings):
        return "台号不连续"
    return f"少了{absent}人" if absent > USUAL_WITHDRAWALS * len(expected) else None


def withdrawn(players: Set[str], rounds: Rounds, incomplete: Container[int | None]) -> Set[str]:
    """Those in neither the last complete round nor any later one."""
    last = max((number for number in rounds if number not in incomplete), default=None)
    if last is None:
        return set()
    return players - {player for number, each in rounds.items() if number >= last for player in each.seated}
