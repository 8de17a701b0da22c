import random
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoutan_tournament.rules import spelling
from shoutan_tournament.rules.criteria import NAMES, Figures
from shoutan_tournament.rules.event import OUTCOMES, Event
from shoutan_tournament.rules.reconcile.record import Game, Player
from shoutan_tournament.rules.regulations import GroupRules, Scoring
from shoutan_tournament.rules.standings import rank


def event(*rounds, ranking=None, first_round=1, **options):
    """Each game is (black, white, result), and may go on to the two prior points."""
    games = [
        Game(number, black, white, None, True, result, False, *(priors or (None, None)))
        for number, games in enumerate(rounds, first_round)
        for black, white, result, *priors in games
    ]
    numbers = sorted({number for game in games for number in (game.black, game.white) if number})
    players = [Player(number, number, None, None, None, False) for number in numbers]
    return Event(players, games, GroupRules(ranking=ranking), **options)


def places(standings):
    return [(row.rank, row.number, row.ahead_by) for row in standings.rows]


FOUR = (
    [("a", "b", "black_win"), ("c", "d", "white_win")],
    [("a", "c", "white_win"), ("b", "d", "black_win")],
    [("a", "d", "black_win"), ("b", "c", "black_win")],
)


def test_head_to_head_separates_two_but_not_more():
    played = event(*FOUR, ranking=("points", "head_to_head"))
    assert places(rank(played)) == [
        (1, "a", "head_to_head"),
        (2, "b", "points"),
        (3, "d", "head_to_head"),
        (4, "c", None),
    ]
    assert [row.rank for row in rank(played, 2).rows] == [1, 1, 1, 1]


def test_each_figure():
    a, b, _, c = rank(event(*FOUR)).rows
    assert (a.points, a.opponent_points, a.total_score, a.progressive_points, a.wins) == (4, 8, 5, 8, 2)
    assert (a.best_beaten, b.best_beaten, a.ahead_by, c.progressive_points) == (4, 2, "progressive_points", 4)


@pytest.mark.parametrize(("setting", "expected"), [("zero", 4), ("lowest", 6)])
def test_a_byes_opponent_points(setting, expected):
    rounds = [("a", "b", "black_win"), ("c", None, "bye")], [("a", "c", "black_win"), ("b", None, "bye")]
    rows = rank(event(*rounds, sheet_scoring=Scoring(bye_opponent=setting))).rows
    assert rows[-1].opponent_points == expected


def test_one_late_sheet_gives_points_but_no_tie_break():
    standings = rank(event([("a", "b", "unknown", 2, 4)], first_round=3, ranking=("total_score", "wins")))
    assert (standings.after_round, standings.ranking) == (2, ("points",))
    assert [(row.number, row.points, row.opponent_points, row.total_score) for row in standings.rows] == [
        ("b", 4, None, None),
        ("a", 2, None, None),
    ]


def test_an_impossible_prior_is_not_believed():
    rows = rank(event([("a", "b", "unknown", 0, 0)], [("a", "b", "unknown", 8, 0)])).rows
    assert [(row.points, row.unknown_results) for row in rows] == [(0, 1), (0, 0)]


def test_published_ranks_override_only_the_round_that_they_follow():
    played = event(*FOUR, published_round=3)
    official = {"b": 1, "a": 2}
    played = replace(
        played, players=[each._replace(published_rank=official.get(each.number)) for each in played.players]
    )
    assert [(row.rank, row.number) for row in rank(played).rows] == [(1, "b"), (2, "a"), (3, "d"), (4, "c")]
    assert rank(played, 1).rows[0].number == "a"


@given(st.integers(0, 10**6), st.lists(st.sampled_from(list(NAMES)), min_size=1, unique=True))
def test_neighbours_differ_in_the_rule_named_and_in_none_before_it(seed, order):
    rng = random.Random(seed)
    numbers, results = list("abcdefghij"), sorted(set(OUTCOMES) - {"bye"})
    seatings = [rng.sample(numbers, 10) for _ in range(rng.randint(1, 5))]
    played = event(
        *([(*each[i : i + 2], rng.choice(results)) for i in range(0, 10, 2)] for each in seatings),
        ranking=order,
    )
    standings = rank(played)
    figures = Figures(played, standings.after_round)
    assert sorted(row.number for row in standings.rows) == numbers
    for place, (upper, lower) in enumerate(pairwise(standings.rows), 2):
        assert lower.rank == (place if upper.ahead_by else upper.rank)
        for criterion in standings.ranking:
            if criterion != "head_to_head":
                above, below = (figures.by(criterion)(row.number) for row in (upper, lower))
                assert above > below if criterion == upper.ahead_by else above == below
            if criterion == upper.ahead_by:
                break


@pytest.mark.parametrize(
    ("one", "other"),
    [("10—9级组", "10-9级组"), ("10级-9级", "10-9级组"), ("一段组", "业余1段组"), ("c组", "Ｃ組")],
)
def test_spellings_of_one_group(one, other):
    assert spelling.group_key(one) == spelling.group_key(other) != spelling.group_key("1级组")
