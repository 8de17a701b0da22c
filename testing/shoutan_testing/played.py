"""A Swiss that has been played, and the sheets that its organiser would have posted."""

import random
from collections import Counter
from dataclasses import dataclass

from shoutan_tournament.rules.reconcile.sources import Line, Meeting, Pairing, Ranking, Seat, Sheet

SHARES = {
    "black_win": (1, 0),
    "white_win": (0, 1),
    "draw": (0.5, 0.5),
    "black_win_forfeit": (1, 0),
    "white_win_forfeit": (0, 1),
    "double_forfeit": (0, 0),
    "bye": (1, 0),
}
WRITTEN = {
    "black_win": "黑胜",
    "white_win": "白胜",
    "draw": "和",
    "black_win_forfeit": "2+:0-",
    "white_win_forfeit": "0-:2+",
    "double_forfeit": "0-:0-",
}


def seat(number, points=None):
    return Seat(str(number), f"棋童{number}", points=points)


@dataclass
class Played:
    rounds: list  # Each a list of (black, white or None, result).
    win: float = 2

    @classmethod
    def at_random(cls, seed, players=12, rounds=4, win=2):
        """Nobody meets twice, as long as the field is well above the number of rounds."""
        rng, played = random.Random(seed), cls([], win)
        met = set()
        for number in range(rounds):
            totals, games = played.totals(number), []
            waiting = sorted(map(str, range(1, players + 1)), key=lambda who: (-totals[who], rng.random()))
            while waiting:
                black = waiting.pop(0)
                white = next((who for who in waiting if frozenset((black, who)) not in met), None)
                if white is None:
                    games.append((black, None, "bye"))
                    continue
                waiting.remove(white)
                met.add(frozenset((black, white)))
                games.append((black, white, rng.choices(["black_win", "white_win", "draw"], [9, 9, 1])[0]))
            played.rounds.append(games)
        return played

    def totals(self, after_round):
        totals = Counter()
        for games in self.rounds[:after_round]:
            for *players, result in games:
                totals.update(
                    {who: share * self.win for who, share in zip(players, SHARES[result], strict=True) if who}
                )
        return totals

    def sheet(self, number, results=False):
        prior = self.totals(number - 1)
        pairings = [
            Pairing(
                board,
                seat(black, prior[black]),
                white and seat(white, prior[white]),
                result if results or not white else "unknown",
            )
            for board, (black, white, result) in enumerate(self.rounds[number - 1], 1)
        ]
        return Sheet(number, pairings)

    def sheets(self):
        return [self.sheet(number) for number in range(1, len(self.rounds) + 1)]

    def crosstable(self):
        meetings = {}
        for number, games in enumerate(self.rounds, 1):
            totals = self.totals(number)
            for black, white, _ in games:
                meetings.setdefault(black, []).append(
                    Meeting(number, white, white and "black", totals[black])
                )
                if white:
                    meetings.setdefault(white, []).append(Meeting(number, black, "white", totals[white]))
        lines = [Line(seat(who, totals[who]), meetings=tuple(his)) for who, his in meetings.items()]
        return Ranking(len(self.rounds), lines)


def sheet_rows(sheet, group="A组"):
    def cells(player):
        return (player.number, player.name, "" if player.points is None else f"{player.points:g}")

    yield [f"{group} 第{sheet.round}轮对阵表"]
    yield ["台号", "黑方编号", "黑方姓名", "黑方上轮积分", "结果", "白方编号", "白方姓名", "白方上轮积分"]
    for board, black, white, result, _ in sheet.pairings:
        yield [board, *cells(black), WRITTEN.get(result, ""), *(cells(white) if white else ("", "轮空", ""))]


def sheet_file(sheet, group="A组"):
    return _csv(f"round{sheet.round}.csv", sheet_rows(sheet, group))


def standings_file(totals, group="A组"):
    ranked = sorted(totals.items(), key=lambda each: -each[1])
    rows = [[rank, who, seat(who).name, f"{points:g}"] for rank, (who, points) in enumerate(ranked, 1)]
    return _csv("standings.csv", [[f"{group} 成绩表"], ["名次", "编号", "姓名", "积分"], *rows])


def _csv(name, rows):
    return name, "\n".join(",".join(map(str, row)) for row in rows).encode()
