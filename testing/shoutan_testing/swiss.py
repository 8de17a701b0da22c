"""Played events as the rules see them part-way through, and the public ones in data/swiss."""

import csv
import json

from shoutan_testing.played import Played, seat
from shoutan_tournament.rules.event import Event
from shoutan_tournament.rules.reconcile.record import Game, Player


def event_at(played, rules, decided, posted=None, sexes=None, missing=()):
    """The results of `decided` rounds and the pairings of `posted` rounds, less the `missing` rounds."""
    posted = decided if posted is None else posted
    games, seated = [], set()
    for number, pairings in enumerate(played.rounds[:posted], 1):
        prior = played.totals(number - 1) if number <= decided + 1 else {}
        seated = {who for pairing in pairings for who in pairing[:2]}
        for black, white, result in () if number in missing else pairings:
            known = result if number <= decided or not white else "unknown"
            games.append(
                Game(number, black, white, None, True, known, False, prior.get(black), prior.get(white))
            )
    players = [
        Player(who, seat(who).name, None, (sexes or {}).get(who), None, bool(posted) and who not in seated)
        for who in sorted(played.totals(len(played.rounds)))
    ]
    return Event(players, games, rules)


def henan(path):
    rounds = {}
    for row in csv.DictReader(path.read_text().splitlines()):
        result = row["result"].replace("left", "black").replace("right", "white")
        rounds.setdefault(row["round"], []).append((row["left_no"], row["right_no"] or None, result))
    return Played(list(rounds.values()), win=1)


def match_bp(players):
    results = {(2, 0): "black_win", (0, 2): "white_win", (1, 1): "draw", (0, 0): "double_forfeit"}
    by_number, rounds = {player["no"]: player for player in players}, {}
    for player in players:
        for index, rival in enumerate(player["opponents"]):
            games = rounds.setdefault(index, [])
            if not rival:
                games.append((str(player["no"]), None, "bye"))
            elif player["no"] < rival:
                result = results[player["points"][index], by_number[rival]["points"][index]]
                games.append((str(player["no"]), str(rival), result))
    return Played(list(rounds.values()))


def real_events(folder):
    events = {path.name.split("_")[0]: henan(path) for path in sorted(folder.glob("henan*_games.csv"))}
    for path in sorted(folder.glob("matchbp*.json")):
        events[path.stem] = match_bp(json.loads(path.read_text())["players"])
    return events
