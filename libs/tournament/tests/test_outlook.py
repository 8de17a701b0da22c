import math
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoutan_testing.played import Played
from shoutan_testing.swiss import event_at
from shoutan_tournament.rules.criteria import NAMES
from shoutan_tournament.rules.outlook import work_out
from shoutan_tournament.rules.outlook.field import Field
from shoutan_tournament.rules.outlook.proof import prove
from shoutan_tournament.rules.regulations import GirlPlace, GroupRules, PromotionRule, Scoring, Tier
from shoutan_tournament.rules.standings import rank

SEXES = st.sampled_from(["male", "female"])
CUTS = st.sampled_from([{"top": 1}, {"top": 4}, {"percent": 35}, {"percent": 80}, {"fraction": "1/6"}])
WINS = st.fixed_dictionaries({"min_wins": st.integers(0, 5)})
TERMS = CUTS | WINS | st.builds(dict.__or__, CUTS, WINS)


def rules(*tiers, rounds=4, ranking=("points", "opponent_points"), scoring=None, **more):
    tiers = [Tier(award=f"第{at}档", **terms) for at, terms in enumerate(tiers)]
    promotion = PromotionRule(tiers=tiers, **more)
    return GroupRules(rounds=rounds, scoring=scoring or Scoring(), ranking=ranking, promotion=promotion)


@st.composite
def events(draw):
    rounds, win = draw(st.integers(2, 5)), draw(st.sampled_from([1, 2]))
    played = Played.at_random(draw(st.integers(0, 10**6)), draw(st.integers(4, 17)), rounds, win)
    if draw(st.booleans()):  # Two players leave before the last round.
        del played.rounds[-1][draw(st.integers(0, 1))]
    chosen = rules(
        *(
            terms | {"sex": draw(st.none() | SEXES)}
            for terms in draw(st.lists(TERMS, min_size=1, max_size=3))
        ),
        rounds=rounds,
        ranking=draw(st.lists(st.sampled_from(list(NAMES)), min_size=1, max_size=3, unique=True)),
        scoring=Scoring(win=win, bye_opponent=draw(st.sampled_from(["zero", "lowest"]))),
        rounding=draw(st.sampled_from(["half_up", "up", "down", "unstated"])),
        girl_place=draw(
            st.none()
            | st.builds(GirlPlace, min_points=st.integers(0, 5), only_if_none_promoted=st.booleans())
        ),
        min_players=draw(st.sampled_from([None, None, 8])),
    )
    if chosen.ranking[0] == "head_to_head":
        chosen = chosen.model_copy(update={"ranking": ("points", *chosen.ranking)})
    return played, chosen, {who: draw(SEXES) for who in sorted(played.totals(rounds))}


def awards(event, lots, round_up):
    """The rule as an organiser applies it to the final table: each promoted player's tier."""
    rule, sex = event.rules.promotion, {player.number: player.sex for player in event.players}
    rows, given = sorted(rank(event).rows, key=lambda row: (row.rank, lots * int(row.number))), {}
    if len(rows) < (rule.min_players or 0):
        return given
    for at, tier in enumerate(rule.tiers):
        pool = [row for row in rows if tier.sex in (None, sex[row.number])]
        for row in pool[: rule.places(tier, len(pool))[round_up]]:
            if row.wins >= (tier.min_wins or 0):
                given.setdefault(row.number, at)
    girls = [row for row in rows if sex[row.number] == "female"]
    if (place := rule.girl_place) and not (
        place.only_if_none_promoted and any(row.number in given for row in girls)
    ):
        waiting = [row for row in girls if row.number not in given and row.points >= place.min_points]
        given |= {row.number: math.inf for row in waiting[:1]}
    return given


def proved(event):
    return prove(Field(event, event.rules.rounds, event.rules.ranking, event.rules.promotion))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(events(), st.data())
def test_certain_and_impossible_hold_however_the_event_ends(case, data):
    played, chosen, sexes = case
    final = event_at(played, chosen, chosen.rounds, sexes=sexes)
    endings = [awards(final, *choice) for choice in product((1, -1), (0, 1))]
    told = {who: sex for who, sex in sexes.items() if data.draw(st.integers(0, 4))}
    missing = data.draw(st.sets(st.integers(1, chosen.rounds - 1), max_size=2))
    for decided, ahead in product(range(chosen.rounds + 1), (0, 1)):
        event = event_at(played, chosen, decided, min(decided + ahead, chosen.rounds), told, missing)
        for (who, prospect), ending in product(proved(event).items(), endings):
            assert prospect.status != ("impossible" if who in ending else "certain")
            if prospect.award:
                assert ending[who] <= int(prospect.award[1])
            if ending.get(who, math.inf) < math.inf:
                assert ending[who] >= int((prospect.hope or prospect.award)[1])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(events())
def test_nothing_is_left_open_at_the_end_but_by_a_tie_or_by_rounding(case):
    played, chosen, sexes = case
    final = event_at(played, chosen, chosen.rounds, sexes=sexes)
    players = [each._replace(published_rank=at) for at, each in enumerate(final.players, 1)]
    rounded = chosen.model_copy(update={"promotion": chosen.promotion.model_copy(update={"rounding": "up"})})
    final = replace(final, players=players, published_round=chosen.rounds, rules=rounded)
    promoted = awards(final, 1, 0)
    for who, prospect in work_out(final).prospects.items():
        assert prospect.status == ("certain" if who in promoted else "impossible")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(events(), st.integers(0, 4))
def test_chances_are_repeatable_and_rise_with_wins(case, decided):
    played, chosen, sexes = case
    event = event_at(played, chosen, min(decided, chosen.rounds - 1), sexes=sexes)
    outlook = work_out(event)
    assert outlook == work_out(event)
    for prospect in outlook.prospects.values():
        assert prospect.chances == sorted(prospect.chances)
        assert all(0 <= each <= 1 for each in prospect.chances)
        assert prospect.status == "open" or not prospect.chances


def test_steps_by_wins_are_decided_as_soon_as_they_can_be():
    played = Played.at_random(1, 16, 5)
    event = event_at(played, rules({"min_wins": 5}, {"min_wins": 3}, rounds=5), decided=3, posted=3)
    wins = {row.number: row.wins for row in rank(event).rows}
    assert set(wins.values()) == {0, 1, 2, 3}
    for who, prospect in work_out(event).prospects.items():
        expected = [("impossible", []), ("open", [0, 0, 1]), ("open", [0, 1, 1]), ("certain", [])][wins[who]]
        assert (prospect.status, prospect.chances) == (expected[0], pytest.approx(expected[1], abs=0.02))


FOUR = Played(
    [[("1", "2", "black_win"), ("3", "4", "black_win")], [("1", "3", "black_win"), ("2", "4", "black_win")]]
)


def statuses(event):
    return [prospect.status for prospect in work_out(event).prospects.values()]


def test_a_full_tie_across_the_line_stays_open():
    assert statuses(event_at(FOUR, rules({"top": 2}, rounds=2), 2)) == [
        "certain",
        "open",
        "open",
        "impossible",
    ]


@pytest.mark.parametrize(
    ("sexes", "last"),
    [({}, "open"), ({"4": "male"}, "impossible"), ({"1": "female"}, "impossible"), ({"4": "female"}, "open")],
)
def test_an_unknown_sex_keeps_a_girls_place_open(sexes, last):
    chosen = rules({"top": 1}, rounds=2, girl_place=GirlPlace())
    assert statuses(event_at(FOUR, chosen, 2, sexes=sexes))[-1] == last


@pytest.mark.parametrize("unset", ["rounds", "scoring", "ranking", "promotion"])
def test_there_is_no_outlook_until_the_rules_are_set(unset):
    assert work_out(event_at(FOUR, rules({"top": 1}).model_copy(update={unset: None}), 2)) is None


def test_there_is_no_outlook_when_more_rounds_were_played_than_set():
    assert work_out(event_at(FOUR, rules({"top": 1}, rounds=1), 2)) is None


def test_a_first_page_proves_nothing_about_the_size_of_the_group():
    event = replace(event_at(FOUR, rules({"top": 4}, min_players=8), 0, 1), incomplete_rounds={1})
    assert set(statuses(event)) == {"open"}


def test_whoever_never_came_does_not_raise_the_quota():
    event = event_at(FOUR, rules({"percent": 25}, rounds=2, rounding="up"), 2)
    event = replace(event, players=[*event.players, event.players[0]._replace(number="5")])
    [quota] = work_out(event).quotas
    assert (quota.entrants, quota.fewest, quota.most) == (4, 1, 1)


@pytest.mark.parametrize(
    ("winner", "status"), [(None, "open"), ("male", "certain"), ("female", "impossible")]
)
def test_the_best_girl_loses_her_place_to_a_lower_girl_who_is_promoted_by_wins(winner, status):
    chosen = rules({"min_wins": 2}, rounds=2, girl_place=GirlPlace())
    event = event_at(FOUR, chosen, 2, sexes={"1": winner, "4": "female"})
    players = [each._replace(published_rank=5 - int(each.number)) for each in event.players]
    assert statuses(replace(event, players=players, published_round=2))[-1] == status


def test_the_chances_of_equal_players_add_up_to_the_places():
    outlook = work_out(event_at(Played.at_random(0, 32, 5), rules({"top": 8}, rounds=5), 0, 1))
    odds = [math.comb(5, wins) / 32 for wins in range(6)]
    usual = [sum(each.chances[wins] for each in outlook.prospects.values()) / 32 for wins in range(6)]
    assert 32 * sum(map(math.prod, zip(odds, usual, strict=True))) == pytest.approx(8, abs=0.3)
