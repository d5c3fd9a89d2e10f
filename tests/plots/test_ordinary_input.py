import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecture_utils as lu
from lecture_utils import plots

rng = np.random.default_rng(0)
RISK = rng.random(2000)
TRUTH = rng.random(2000) < RISK


@pytest.mark.parametrize("plot", [plots.reliability_curves, plots.decision_curves])
@pytest.mark.parametrize("hold", [np.array, list, pd.Series])
def test_one_model_needs_no_name(plot, hold):
    plain, named = plot(TRUTH, hold(RISK)), plot(TRUTH, {"model": RISK})
    assert [line.get_xydata().tolist() for line in plain.lines] == [
        line.get_xydata().tolist() for line in named.lines
    ]


def test_many_distinct_scores_are_binned():
    (line,) = plots.outcome_by_score({"all": (TRUTH, RISK)}).lines
    tenths = pd.DataFrame({"x": RISK, "y": TRUTH}).groupby(pd.qcut(RISK, 10), observed=True)
    assert line.get_xydata() == approx(tenths.mean().to_numpy())


def test_too_many_classes_or_groups_are_refused():
    with pytest.raises(ValueError, match="20 classes, not 80"):
        plots.one_against_rest(pd.DataFrame(np.eye(80)), 3)
    with pytest.raises(ValueError, match="24 groups, not 2,000"):
        plots.group_rates(lu.rates_by_group(TRUTH, RISK, RISK, 0.5))


def test_a_crosstabs_totals_are_not_a_class():
    matrix = pd.crosstab(pd.Series(list("aabbccc")), pd.Series(list("abbaccb")), margins=True)
    key = plots.one_against_rest(matrix, "a").get_legend().get_texts()
    assert [text.get_text().rpartition(" ")[2] for text in key] == ["1", "1", "1", "4"]


def test_intervals_draws_a_comparison():
    gap = lu.compare_aucs(TRUTH, RISK, RISK.round(1))
    for given in (gap, {"rounding": gap}):
        (bar,) = plots.intervals(given).collections[0].get_segments()
        assert bar[:, 0].tolist() == [gap.low, gap.high]
