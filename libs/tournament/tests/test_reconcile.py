from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from shoutan_testing.played import Played, seat
from shoutan_tournament.rules.reconcile import reconcile
from shoutan_tournament.rules.reconcile.review import differences
from shoutan_tournament.rules.reconcile.sources import (
    Entries,
    Line,
    Meeting,
    Pairing,
    Ranking,
    Rename,
    ResultCorrection,
    Seat,
    Sheet,
)
from shoutan_tournament.rules.regulations import Scoring

events = st.builds(
    Played.at_random, st.integers(0, 10_000), st.integers(10, 25), st.integers(2, 5), st.sampled_from([1, 2])
)


def sheet(number, text, **options):
    """`1:2-3:0 4:2` is a board where 1, on 2 points, meets 3, on none; then a bye for 4."""

    def read(side):
        who, _, points = side.partition(":")
        return seat(who, float(points) if points else None)

    boards = [[*map(read, game.split("-")), None] for game in text.split()]
    return Sheet(number, [Pairing(board, *seats[:2]) for board, seats in enumerate(boards, 1)], **options)


def with_black(table, board, **changes):
    pairings = [
        each._replace(black=each.black._replace(**changes)) if each.board == board else each
        for each in table.pairings
    ]
    return replace(table, pairings=pairings)


def results(record, number):
    return [game.result for game in sorted(record.games) if game.round == number]


def texts(record):
    return "\n".join(finding.text for finding in record.findings)


def names(record):
    return {player.number: player.name for player in record.players}


def withdrawn(record):
    return [player.number for player in record.players if player.withdrawn]


FIRST = sheet(1, "1:0-2:0 3:0-4:0 5:0-6:0")
SECOND = sheet(2, "1:2-4:2 5:1-2:0 3:0-6:1")


@given(events, st.randoms(), st.booleans())
def test_pages_in_any_order_and_twice_give_the_results_that_were_played(played, rng, with_crosstable):
    sources = [played.crosstable()] if with_crosstable else []
    for whole in played.sheets():
        cut = rng.randrange(1, len(whole.pairings))
        pages = [replace(whole, pairings=page) for page in (whole.pairings[:cut], whole.pairings[cut:])]
        sources += pages + rng.sample([whole, *pages], rng.randrange(3))
    rng.shuffle(sources)

    record = reconcile(sources)
    last = len(played.rounds)
    assert {(game.round, game.black, game.white, game.result) for game in record.games} == {
        (number, black, white, result if with_crosstable or number < last or not white else "unknown")
        for number, games in enumerate(played.rounds, 1)
        for black, white, result in games
    }
    assert {game.inferred for game in record.games if game.white and game.round < last} == {
        not with_crosstable
    }
    assert (record.scoring.win, record.findings, withdrawn(record)) == (played.win, [], [])


@given(events)
def test_a_crosstable_alone_gives_every_game(played):
    record = reconcile([played.crosstable()])
    assert {(game.black, game.white, game.result) for game in record.games} == {
        game for games in played.rounds for game in games
    }


@given(events, st.data(), st.sampled_from([-1, -0.5, 0.5, 1, 10]))
def test_one_misprinted_total_costs_at_most_one_result_and_invents_none(played, data, error):
    sheets = played.sheets()
    assume(len(sheets) > 2)
    index = data.draw(st.integers(1, len(sheets) - 2))  # The next sheet is needed to tell it from a forfeit.
    pairing = data.draw(st.sampled_from(sheets[index].pairings))
    clean = reconcile(sheets)
    sheets[index] = with_black(sheets[index], pairing.board, points=pairing.black.points + error * played.win)
    record = reconcile(sheets)
    changed = [new for old, new in zip(clean.games, record.games, strict=True) if old.result != new.result]
    assert [game.result for game in changed] in ([], ["unknown"])
    assert pairing.black.name in texts(record)


def test_an_impossible_gain_is_withheld_until_it_is_corrected():
    sources = [FIRST, with_black(SECOND, 1, points=4)]
    assert results(reconcile(sources), 1) == ["unknown", "white_win", "draw"]
    assert "第1轮第1台（1号棋童1对2号棋童2）：按积分推算，棋童1得4分、棋童2得0分" in texts(reconcile(sources))
    corrected = reconcile([*sources, ResultCorrection(1, "2", "1", "white_win_forfeit")])
    assert results(corrected, 1) == ["black_win_forfeit", "white_win", "draw"]


def test_one_players_gain_tells_the_result_and_nobodys_does_not():
    record = reconcile([FIRST, sheet(2, "2:0-4:2", whole_round=True)])
    assert results(record, 1) == ["black_win", "white_win", "unknown"]
    assert withdrawn(record) == ["1", "3", "5", "6"]


def test_a_column_of_zeros_is_not_a_round_of_double_forfeits():
    assert results(reconcile([FIRST, sheet(2, "1:0-4:0 5:0-2:0 3:0-6:0")]), 1) == ["unknown"] * 3


def test_the_organisers_scoring_is_used():
    record = reconcile([FIRST, sheet(2, "1:3-4:3 5:1-2:0 3:0-6:1")], Scoring(win=3, draw=1))
    assert results(record, 1) == ["black_win", "white_win", "draw"]


def test_a_written_result_outlives_a_blank_sheet_and_is_checked_against_the_next():
    written = replace(FIRST, pairings=[FIRST.pairings[0]._replace(result="white_win")])
    record = reconcile([written, FIRST, SECOND])
    assert results(record, 1)[0] == "white_win"
    assert "与记录的结果不符" in texts(record)


def test_a_sheet_replaces_the_games_that_share_a_board_or_a_player():
    def pairs(*sources):
        return sorted((game.black, game.white) for game in reconcile(sources).games)

    assert pairs(FIRST, sheet(1, "7-3")) == [("5", "6"), ("7", "3")]
    assert pairs(FIRST, sheet(1, "7-3", whole_round=True)) == [("7", "3")]


def test_nobody_is_withdrawn_from_a_round_that_looks_incomplete():
    first, second = Played.at_random(1, players=40, rounds=2).sheets()
    for page in (second.pairings[:10], second.pairings[10:], second.pairings[:7] + second.pairings[8:]):
        record = reconcile([first, replace(second, pairings=page)])
        assert (record.incomplete_rounds, withdrawn(record)) == ({2}, [])


@pytest.mark.parametrize("page", [slice(-1), slice(-2), slice(2, None)])
@pytest.mark.parametrize("number", [2, 3, 4])
def test_a_short_first_or_last_page_is_missed_and_the_organiser_can_vouch_for_the_rest(page, number):
    sheets = Played.at_random(1, players=60, rounds=4).sheets()
    short = replace(sheets[number - 1], pairings=sheets[number - 1].pairings[page])
    sheets[number - 1] = short
    record = reconcile(sheets)
    assert (record.incomplete_rounds, withdrawn(record)) == ({number}, [])
    assert not reconcile([*sheets, replace(short, whole_round=True)]).incomplete_rounds


def test_players_missing_from_the_middle_of_the_field_have_withdrawn():
    *earlier, last = Played.at_random(1, players=40, rounds=4).sheets()
    gone = last.pairings[3]
    staying = [each for each in last.pairings if each != gone]
    shorter = replace(last, pairings=[each._replace(board=board) for board, each in enumerate(staying, 1)])
    assert withdrawn(reconcile([*earlier, shorter])) == sorted(gone.numbers)
    assert not withdrawn(reconcile([*earlier, replace(shorter, rows_unread=True)]))
    assert not withdrawn(reconcile([*earlier, replace(shorter, from_photo=True)]))


def test_a_crosstable_shows_that_a_short_round_was_whole():
    played = Played.at_random(1, players=40, rounds=2)
    gone = played.rounds[-1].pop()
    record = reconcile([*played.sheets(), played.crosstable()])
    assert (record.incomplete_rounds, withdrawn(record)) == (set(), sorted(gone[:2]))


@pytest.mark.parametrize("order", [1, -1])
def test_a_misspelt_name_is_outvoted_and_a_photo_never_outvotes_a_spreadsheet(order):
    misspelt = with_black(SECOND, 1, name="选毛1")
    record = reconcile([FIRST, misspelt][::order])
    assert names(record)["1"] == "棋童1"
    assert "写作“选毛1”" in texts(record)
    photos = [replace(misspelt, round=number, from_photo=True) for number in (1, 2, 3)]
    assert names(reconcile([*photos, SECOND][::order]))["1"] == "棋童1"


def test_a_corrected_sheet_or_a_rename_changes_a_name():
    assert names(reconcile([with_black(FIRST, 1, name="错字"), FIRST]))["1"] == "棋童1"
    assert names(reconcile([FIRST, Rename("1", "林知远"), SECOND]))["1"] == "林知远"


def test_a_repeated_pairing_is_a_warning():
    assert "1号棋童1和2号棋童2在第1轮和第2轮重复相遇" in texts(reconcile([FIRST, sheet(2, "2-1 3-5 4-6")]))


@pytest.mark.parametrize("order", [1, -1])
def test_an_entry_list_is_matched_by_name_where_its_numbers_only_count_rows(order):
    entries = Entries(
        [Seat(str(row), f"棋童{7 - row}", sex="female" if row == 1 else "male") for row in range(1, 7)]
    )
    record = reconcile([entries, FIRST][::order])
    assert [(player.number, player.name) for player in record.players if player.sex == "female"] == [
        ("6", "棋童6")
    ]
    assert (len(record.players), record.findings) == (6, [])


@pytest.mark.parametrize("order", [1, -1])
def test_a_sheet_without_numbers_is_matched_by_name(order):
    def bare(table):
        pairings = [
            each._replace(black=each.black._replace(number=""), white=each.white._replace(number=""))
            for each in table.pairings
        ]
        return replace(table, pairings=pairings)

    assert reconcile([FIRST, bare(SECOND)][::order]) == reconcile([FIRST, SECOND])
    assert results(reconcile([bare(FIRST), bare(SECOND)][::order]), 1) == ["black_win", "white_win", "draw"]


def test_undated_standings_are_placed_by_their_points():
    interim = Ranking(None, [Line(each) for each in SECOND.seats])
    assert reconcile([FIRST, SECOND, interim]).published_round == 1
    final = Ranking(None, [Line(seat(who, points)) for who, points in enumerate([4, 0, 2, 2, 3, 1], 1)])
    record = reconcile([final, FIRST, SECOND])
    assert (record.published_round, results(record, 2)) == (2, ["black_win"] * 3)


def test_a_crosstable_that_disagrees_with_itself_is_reported():
    rows = {"1": ("2", 2), "2": ("1", 2), "3": ("4", 2), "4": ("1", 0), "5": (None, 0)}
    lines = [
        Line(seat(who), meetings=(Meeting(1, rival, None, points),)) for who, (rival, points) in rows.items()
    ]
    record = reconcile([Ranking(1, lines)], Scoring())
    assert [(game.black, game.white, game.result) for game in record.games] == [("1", "2", "unknown")]
    assert "棋童1得2分、棋童2得2分" in texts(record)
    assert "3号棋童3第1轮的对手是4号" in texts(record)


@pytest.mark.parametrize(
    ("table", "difference"),
    [
        (with_black(SECOND, 1, number="5"), "编号5出现了不止一次：棋童1、棋童5"),
        (with_black(with_black(SECOND, 1, name="棋童5"), 2, name="棋童1"), "而棋童5原是5号"),
        (Sheet(2, [Pairing(1, Seat("1", "甲"), Seat("2", "乙"))]), "可能是别的组的表"),
        (Sheet(2, [each._replace(board=1) for each in SECOND.pairings]), "第1台排了3盘棋"),
        (replace(SECOND, round=1), "轮次可能写错了"),
        (replace(FIRST, round=2), "有3台的对阵与第1轮相同"),
    ],
)
def test_what_could_send_a_child_to_the_wrong_board_needs_review(table, difference):
    assert difference in "".join(differences(table, [FIRST]))


@pytest.mark.parametrize(
    "table", [FIRST, with_black(SECOND, 1, name="棋童5"), with_black(SECOND, 1, points=9)]
)
def test_one_typo_needs_no_review(table):
    assert differences(table, [FIRST]) == []


def test_a_second_page_whose_boards_begin_again_does_not_silently_replace_the_first():
    others = [Pairing(n, Seat(f"1{n}", f"甲{n}"), Seat(f"2{n}", f"乙{n}")) for n in (1, 2, 3)]
    assert "会替换第1轮已有的3台" in "".join(differences(Sheet(1, others), [FIRST]))
    assert differences(Sheet(1, others, whole_round=True), [FIRST]) == []
    assert differences(Sheet(1, [each._replace(board=each.board + 3) for each in others]), [FIRST]) == []


def test_a_photo_changes_no_live_game_without_review():
    one, two, _ = FIRST.pairings
    assert differences(replace(FIRST, from_photo=True), [FIRST]) == []
    for changed in (
        one._replace(board=9),
        one._replace(white=two.white),
        one._replace(black=one.white, white=one.black),
    ):
        assert differences(Sheet(1, [changed]), [FIRST]) == []
        assert "会替换" in "".join(differences(Sheet(1, [changed], from_photo=True), [FIRST]))


def test_a_second_photo_that_lacks_the_boards_of_the_first_is_reviewed():
    one, two, _ = FIRST.pairings
    page_two = Sheet(1, [two._replace(board=None)], from_photo=True)
    assert "没有拍全" in "".join(differences(page_two, [Sheet(1, [one])]))
    assert differences(page_two, [Sheet(1, [one._replace(board=None)])]) == []


def test_an_accepted_repeat_of_a_number_is_settled_by_name():
    assert reconcile([FIRST, with_black(SECOND, 1, number="5")]) == reconcile([FIRST, SECOND])
    twice = reconcile([FIRST, with_black(SECOND, 2, number="1", name="棋童1")])
    assert "没有采用这一台" in texts(twice)
    assert (len(results(twice, 2)), withdrawn(twice)) == (2, [])
