from matplotlib.figure import Figure
from pytest import approx, raises

from lecture_utils import plots

TRUTH = ["no", "no", "no", "yes", "yes", "yes"]


def test_each_model_has_a_dot_for_each_equal_share_of_the_cases():
    models = {"low": [0.1, 0.2, 0.5, 0.3, 0.6, 0.7], "lower": [0, 0, 0, 0.1, 0.1, 0.4]}
    ax = plots.reliability_curves(TRUTH, models, bins=2, pos_label="yes", ax=Figure().subplots())
    lines = {line.get_label(): line.get_xydata().ravel().tolist() for line in ax.lines}
    assert lines["low"] == approx([0.2, 1 / 3, 0.6, 2 / 3])
    assert lines["lower"] == approx([0, 0, 0.2, 1])
    assert len(lines) == len(ax.lines) == 3


def test_the_positive_class_is_never_guessed():
    with raises(ValueError, match="pos_label="):
        plots.reliability_curves(TRUTH, {"model": [0.1, 0.2] * 3}, ax=Figure().subplots())
