"""How well the stated chances of promotion match what then happened.

Give the folder of public Swiss events as the argument to include them.
"""

import math
import random
import sys
import time
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

from benchmarks.harness import print_table
from shoutan_testing.played import Played
from shoutan_testing.swiss import event_at, real_events
from shoutan_tournament.rules.outlook import work_out
from shoutan_tournament.rules.regulations import DEFAULT_RANKING, GroupRules, PromotionRule, Scoring, Tier
from shoutan_tournament.rules.standings import rank

RANKINGS = (("total_score",), DEFAULT_RANKING)
PERCENTS = (15, 25, 35, 50)
SPREADS = (100, 200, 400)  # Standard deviations of Elo within a group.
EVENTS = 40  # For each spread.
BANDS = 5


def simulated(seed, players, rounds, spread):
    """Unlike the outlook's own model, it avoids rematches and second byes, and players drop out."""
    rng, met, points = random.Random(seed), set(), Counter()
    elo = {str(number): rng.gauss(0, spread) for number in range(1, players + 1)}
    played = Played([])
    for number in range(rounds):
        waiting, games = sorted(elo, key=lambda who: (-points[who], rng.random())), []
        if len(waiting) % 2:
            lone = next(who for who in reversed(waiting) if frozenset([who]) not in met)
            waiting.remove(lone)
            games.append((lone, None, "bye"))
        while waiting:
            black = waiting.pop(0)
            white = next((who for who in waiting if frozenset((black, who)) not in met), waiting[0])
            waiting.remove(white)
            wins = rng.random() < 1 / (1 + 10 ** ((elo[white] - elo[black]) / 400))
            games.append((black, white, "black_win" if wins else "white_win"))
        for black, white, result in games:
            met.add(frozenset(filter(None, (black, white))))
            points[white if result == "white_win" else black] += 2
        played.rounds.append(games)
        elo = {who: rating for who, rating in elo.items() if points[who] >= number or rng.random() > 0.05}
    return played


def rules_for(played, ranking, percent):
    promotion = PromotionRule(tiers=[Tier(award="升段", percent=percent)], rounding="half_up")
    scoring = Scoring(win=played.win)
    return GroupRules(rounds=len(played.rounds), scoring=scoring, ranking=ranking, promotion=promotion)


def forecasts(played, rules):
    """As each round is posted: the chance stated for the wins that a player then got, and the outcome."""
    final = event_at(played, rules, rules.rounds)
    rows = rank(final).rows
    places, _ = rules.promotion.places(rules.promotion.tiers[0], len(rows))
    promoted = {}
    for place, tied in groupby(rows, lambda row: row.rank):
        tied = [row.number for row in tied]
        promoted |= dict.fromkeys(tied, min(max((places - place + 1) / len(tied), 0), 1))  # Shared by lot.
    for decided in range(1, rules.rounds):
        event = event_at(played, rules, decided, decided + 1)
        for who, prospect in work_out(event).prospects.items():
            if prospect.status != "open":
                assert promoted[who] == (prospect.status == "certain"), "a proof was wrong"
            elif prospect.chances:
                known = event.scorecards[who].games
                wins = sum(
                    game.outcome in ("win", "bye") and (at not in known or known[at].outcome == "unknown")
                    for at, game in final.scorecards[who].games.items()
                )
                yield prospect.chances[wins], promoted[who]


def summary(name, pairs):
    bands = defaultdict(list)
    for stated, happened in pairs:
        bands[min(math.floor(stated * BANDS), BANDS - 1)].append((stated, happened))
    cells, gaps = [], []
    for _, band in sorted(bands.items()):
        stated, happened = (100 * sum(column) / len(band) for column in zip(*band, strict=True))
        cells.append(f"{stated:.0f} / {happened:.0f} ({len(band):,})")
        gaps.append((abs(stated - happened), len(band)))
    return [
        name,
        *cells,
        f"{sum(gap * count for gap, count in gaps) / len(pairs):.1f}",
        f"{max(gaps)[0]:.1f}",
    ]


def on_real_events(folder):
    everything = []
    for name, played in real_events(folder).items():
        rules = [rules_for(played, ranking, percent) for ranking in RANKINGS for percent in PERCENTS]
        pairs = [pair for each in rules for pair in forecasts(played, each)]
        everything += pairs
        yield summary(name, pairs)
    yield summary("All four", everything)


def on_simulated_events():
    for spread in SPREADS:
        pairs = []
        for seed in range(EVENTS):
            rng = random.Random(f"{spread} {seed}")
            played = simulated(rng.random(), rng.randint(20, 80), rng.choice([5, 7]), spread)
            pairs += forecasts(played, rules_for(played, rng.choice(RANKINGS), rng.choice(PERCENTS)))
        yield summary(f"Simulated, {spread} Elo", pairs)


def main():
    rows = [*(on_real_events(Path(sys.argv[1])) if sys.argv[1:] else ()), *on_simulated_events()]
    bands = [f"{100 * band // BANDS}–{100 * (band + 1) // BANDS}%" for band in range(BANDS)]
    print_table(["Stated / happened, % (forecasts)", *bands, "Mean gap", "Worst gap"], rows)

    played = simulated(0, 2_000, 9, 200)
    event = event_at(played, rules_for(played, RANKINGS[0], 35), 2, 3)
    started = time.process_time()
    work_out(event)
    print(f"\n2,000 players, 7 of 9 rounds to play: {time.process_time() - started:.1f} s of processor time.")


if __name__ == "__main__":
    main()
