"""Whether players who are missing from a round have left, or are on a page that has not come."""

from collections.abc import Container, Set

from shoutan_tournament.rules.reconcile.record import Finding
from shoutan_tournament.rules.reconcile.rounds import Round, Rounds

# More players than this share seldom leave between two rounds.
USUAL_WITHDRAWALS = 0.1


def incomplete_rounds(rounds: Rounds, entered: Set[str]) -> list[Finding]:
    fields = [entered, *(each.seated.keys() for each in rounds.values()), set()]
    # A hall may number its boards across the groups.
    first_board = min((board for each in rounds.values() for board in each.boards), default=1)
    findings = []
    for (number, current), before, after in zip(rounds.items(), fields, fields[2:], strict=False):
        # Whoever plays the next round had not left, so that round is the better witness.
        expected = after or before
        cause = _why_incomplete(current, expected, first_board if expected else 1)
        absent = (expected & before) - current.seated.keys()
        if not cause and _may_lack_last_page(current, absent, rounds.get(number - 1, Round())):
            cause = f"少了积分靠后的{len(absent)}人，也许还有一页"
        if cause:
            text = f"第{number}轮的对阵可能不全（{cause}），没有据此判定任何人退赛。"
            findings.append(Finding(number, text + "如果已经齐全，请按整轮替换再导入一次。"))
    return findings


def _why_incomplete(current: Round, expected: Set[str], first_board: int) -> str | None:
    absent = len(expected - current.seated.keys())
    if current.rows_unread and (absent or not expected):
        return "有的行没有读入"
    if current.vouched_for:
        return None
    if current.from_photo and absent:
        return f"照片上少了{absent}人"
    if expected and absent < 2:
        return None
    if max(current.boards, default=0) - first_board + 1 > len(current.pairings):
        return "台号不连续"
    return f"少了{absent}人" if absent > USUAL_WITHDRAWALS * len(expected) else None


def _may_lack_last_page(current: Round, absent: Set[str], previous: Round) -> bool:
    """A sheet runs from the leaders down and ends with the bye, so its last page has the lowest scorers."""
    if current.vouched_for or len(absent) < 2 or not all(each.white for each in current.pairings):
        return False
    last = max(current.pairings, key=lambda each: each.board or 0)
    ceiling = max(seat.points or 0 for seat in last.seats)
    return all((previous.prior(who) or 0) <= ceiling for who in absent)


def withdrawn(players: Set[str], rounds: Rounds, incomplete: Container[int | None]) -> Set[str]:
    """Those in neither the last complete round nor any later one."""
    last = max((number for number in rounds if number not in incomplete), default=None)
    if last is None:
        return set()
    return players - {player for number, each in rounds.items() if number >= last for player in each.seated}
