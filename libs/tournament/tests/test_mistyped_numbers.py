from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from shoutan_testing.played import Played
from shoutan_tournament.rules.reconcile import reconcile
from shoutan_tournament.rules.reconcile.numbering import renumbered
from shoutan_tournament.rules.reconcile.sources import Pairing, Rename, ResultCorrection, Seat, Sheet

PLAYED = Played.at_random(1, players=13, rounds=3)


def mistyped(table, right, wrong="71"):
    return renumbered(table, (wrong if seat.number == right else seat.number for seat in table.seats))


def sheet(number, *seats):
    return Sheet(number, [Pairing(None, *pair) for pair in zip(seats[::2], seats[1::2], strict=True)])


@given(st.integers(0, 3), st.integers(1, 13).map(str), st.randoms())
def test_one_wrong_number_in_any_table_costs_only_a_warning(index, number, rng):
    tables = [*PLAYED.sheets(), PLAYED.crosstable()]
    clean = reconcile(tables)
    tables[index] = mistyped(tables[index], number)
    rng.shuffle(tables)
    record = reconcile(tables)
    assert replace(record, findings=[]) == clean
    [finding] = record.findings
    assert f"棋童{number}有时是{number}号，有时是71号，现按{number}号一人记录" in finding.text


def test_corrections_follow_a_player_whose_first_number_is_outvoted():
    first, *later = PLAYED.sheets()
    black, white = first.pairings[0].numbers
    sources = [
        mistyped(first, black),
        Rename("71", "林知远"),
        ResultCorrection(1, "71", white, "double_forfeit"),
    ]
    record = reconcile(sources + later)
    assert [player.number for player in record.players if player.name == "林知远"] == [black]
    assert (record.games[0].black, record.games[0].result) == (black, "double_forfeit")


def test_namesakes_stay_two_if_they_sit_in_one_round_or_differ_in_team_or_are_on_other_pages():
    others = [Seat(str(number), f"棋童{number}") for number in range(1, 7)]
    first, second = Seat("8", "张伟", "弈星"), Seat("9", "张伟", "弈星")
    for sources in (
        [sheet(1, first, second), sheet(2, second, others[0])],
        [sheet(1, first, *others[:3]), sheet(2, second._replace(team="青禾"), *others[:3])],
        [sheet(1, first, *others[:3]), sheet(2, second, *others[3:])],
    ):
        assert [player.number for player in reconcile(sources).players if player.name == "张伟"] == ["8", "9"]
