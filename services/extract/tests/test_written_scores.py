import pytest

from shoutan_extract.as_sources import as_source
from shoutan_extract.sheets import read_file
from shoutan_tournament.rules.reconcile import reconcile
from shoutan_tournament.rules.regulations import Scoring


def sheet(number, result, priors=("", "")):
    rows = ["台号,黑方,黑方积分,结果,白方,白方积分", f"1,林知远,{priors[0]},{result},吴明,{priors[1]}"]
    [table] = read_file("\n".join(rows).encode(), "对阵.csv")
    return as_source(table, number)


@pytest.mark.parametrize(
    ("results", "win"),
    [("1-0 0:1 1+:0- 01:00:00 0.5:0.5 ½-½", 1), ("2:0 0-2 0-:2+ 1:1 黑胜", 2), ("3:0", 3)],
)
def test_a_sheet_of_results_alone_scores_as_it_is_written(results, win):
    for result in results.split():
        assert reconcile([sheet(1, result)]).scoring.win == win, result


def test_prior_points_and_the_organiser_both_outweigh_the_way_scores_are_written():
    assert reconcile([sheet(1, "1-0", (0, 0)), sheet(2, "", (2, 0))]).scoring.win == 2
    assert reconcile([sheet(1, "1-0")], Scoring(win=2)).scoring.win == 2
