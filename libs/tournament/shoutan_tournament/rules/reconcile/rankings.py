"""What crosstables and published standings add to the sheets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from shoutan_tournament.rules.reconcile.identity import People
from shoutan_tournament.rules.reconcile.record import Finding
from shoutan_tournament.rules.reconcile.rounds import Round, Rounds
from shoutan_tournament.rules.reconcile.sources import Line, Meeting, Pairing, Ranking, Source

NEARLY_ALL = 0.9


@dataclass
class Published:
    round: int | None = None  # That of the latest ranking.
    lines: dict[str, Line] = field(default_factory=dict)  # Each player's latest, of whatever round.
    ranked: dict[int | None, dict[str, Line]] = field(default_factory=lambda: defaultdict(dict))
    meetings: dict[int, dict[str, Meeting]] = field(default_factory=lambda: defaultdict(dict))
    gains: dict[tuple[int, str], float] = field(default_factory=dict)  # In crosstables, by round and number.

    def line(self, number: str) -> Line | None:
        return self.ranked[self.round].get(number)

    def total(self, after_round: int, number: str) -> float | None:
        line = self.ranked[after_round].get(number)
        return line.seat.points if line else None


def gather(sources: Sequence[Source], rounds: Rounds) -> Published:
    """A ranking of a later round overrides that of an earlier one, whichever came first."""
    rankings = [source for source in sources if isinstance(source, Ranking)]
    last = max([*rounds, *(each.round for each in rankings if each.round)], default=None)
    dated = [(each.round or _round_shown(each, rounds) or last, each) for each in rankings]
    published = Published()
    for after_round, ranking in sorted(dated, key=lambda each: each[0] or 0):
        published.round = after_round
        for line in ranking.lines:
            if number := line.seat.number:
                published.lines[number] = published.ranked[after_round][number] = line
                _add_history(published, number, line.meetings)
    return published


def _round_shown(ranking: Ranking, rounds: Rounds) -> int | None:
    """Undated standings follow a round if they show the next sheet's prior points."""
    for number, each in rounds.items():
        seated = (seat for seat in ranking.seats if seat.number in each.seated)
        same = [each.prior(seat.number) == seat.points for seat in seated]
        if same and sum(same) >= NEARLY_ALL * len(same) and any(seat.points for seat in ranking.seats):
            return number - 1
    return None


def _add_history(published: Published, number: str, meetings: Sequence[Meeting]) -> None:
    before: float | None = 0
    for meeting in meetings:
        gain = None if before is None or meeting.points is None else meeting.points - before
        before = meeting.points
        if meeting.opponent is None and gain == 0:
            continue  # The same dash marks a bye and a round that was sat out.
        published.meetings[meeting.round][number] = meeting
        if gain is not None:
            published.gains[meeting.round, number] = gain


def add_meetings(posted: Rounds, published: Published, people: People) -> tuple[Rounds, list[Finding]]:
    """A crosstable records what was played, so it overrides a sheet; an unplayed game only fills a gap."""
    rounds, findings = dict(posted), []
    # A crosstable that lists everyone also shows who sat a round out.
    listed = {number for number, line in published.ranked[published.round].items() if line.meetings}
    covered = (published.round or 0) if people.keys() <= listed else 0
    for number, meetings in published.meetings.items():
        sheet = posted.get(number, Round())
        current = rounds[number] = replace(sheet, seated=dict(sheet.seated))
        current.vouched_for |= number <= covered
        for player, meeting in meetings.items():
            if not _is_borne_out(player, meeting, meetings, people):
                text = f"{people[player]}第{number}轮的对手是{meeting.opponent}号"
                findings.append(Finding(number, f"总成绩表中{text}，但对方没有这盘棋的记录。"))
                continue
            pairing = _pairing(player, meeting, people)
            taken = any(each in current.seated for each in pairing.numbers)
            if current.same_game(pairing) or (taken and meeting.points is None):
                continue
            if taken:
                text = f"第{number}轮{people[player]}的对手在对阵表和总成绩表中不同，已按总成绩表记录。"
                findings.append(Finding(number, text))
            current.seat(pairing)
    return {number: each for number, each in sorted(rounds.items()) if each.seated}, findings


def _is_borne_out(player: str, meeting: Meeting, meetings: Mapping[str, Meeting], people: People) -> bool:
    if meeting.opponent is None:
        return True
    if meeting.opponent == player or meeting.opponent not in people:
        return False
    theirs = meetings.get(meeting.opponent)
    return not theirs or theirs.opponent == player


def _pairing(player: str, meeting: Meeting, people: People) -> Pairing:
    if meeting.opponent is None:
        return Pairing(None, people[player], None, "bye", colours_known=False)
    pair = (people[player], people[meeting.opponent])
    black, white = reversed(pair) if meeting.colour == "white" else pair
    return Pairing(None, black, white, colours_known=meeting.colour is not None)
