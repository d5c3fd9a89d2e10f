"""What is drawn, checked against scikit-learn and by hand: nbval does not compare images."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import same_color
from matplotlib.patches import StepPatch
from pytest import approx
from sklearn import metrics

import lecture_utils as lu
from lecture_utils import plots

RNG = np.random.default_rng(0)
TRUTH = RNG.random(400) < 0.3
SCORES = (1 / (1 + np.exp(-RNG.normal(TRUTH)))).round(2)
COUNTS = lu.Confusion(tp=12, fp=8, fn=4, tn=76)


def histograms(ax):
    return [patch.get_data() for patch in ax.patches if isinstance(patch, StepPatch)]


@pytest.mark.parametrize(("scores", "threshold"), [(SCORES, 0.5), ((SCORES * 9).astype(int), 5)])
def test_scores_by_class_splits_into_the_four_counts(scores, threshold):
    ax = plots.scores_by_class(TRUTH, scores, threshold, counts=True)
    tn, fp, fn, tp = metrics.confusion_matrix(TRUTH, scores >= threshold).ravel()
    assert [part.values.sum() for part in histograms(ax)] == [tn, fp, -fn, -tp]
    for patch, cell in zip(ax.patches, ("tn", "fp", "fn", "tp"), strict=True):
        assert same_color(patch.get_facecolor(), plots.OUTCOMES[cell].colour)


@pytest.mark.parametrize("threshold", [None, 0.3, 0, -1e9, 1e9, np.inf])
@pytest.mark.parametrize("scores", [SCORES, np.full(400, 0.3)])
def test_scores_by_class_shows_all_of_each_class_in_few_bins(scores, threshold):
    parts = histograms(plots.scores_by_class(TRUTH, scores, threshold))
    assert sum(abs(part.values).sum() for part in parts) == approx(2)
    assert len(parts[0].values) < 100


def test_rates_by_threshold():
    accuracy, fnr = plots.rates_by_threshold(TRUTH, SCORES, ["accuracy", "fnr"]).lines
    for index in (0, 777, 1200):
        flagged = accuracy.get_xdata()[index] <= SCORES
        assert accuracy.get_ydata()[index] == approx(metrics.accuracy_score(TRUTH, flagged))
        assert fnr.get_ydata()[index] == approx(1 - metrics.recall_score(TRUTH, flagged))
    assert same_color(fnr.get_color(), plots.OUTCOMES["fn"].colour)


@pytest.mark.parametrize(
    ("normalize", "texts"),
    [
        (None, ["76", "8", "4", "12"]),
        ("row", ["90.5%", "9.5%", "25.0%", "75.0%"]),
        ("column", ["95.0%", "40.0%", "5.0%", "60.0%"]),
        ("total", ["76.0%", "8.0%", "4.0%", "12.0%"]),
    ],
)
def test_heatmap_has_truth_in_rows_and_negatives_first(normalize, texts):
    ax = plots.confusion_heatmap(COUNTS, normalize=normalize)
    reading_order = sorted(ax.texts, key=lambda text: text.get_position()[::-1])
    names = ["True negative", "False positive", "False negative", "True positive"]
    first_lines = [text.get_text().splitlines()[0] for text in reading_order]
    assert first_lines == texts[:2] + names[:2] + texts[2:] + names[2:]
    assert ax.yaxis_inverted()


@pytest.mark.parametrize(
    ("normalize", "framed"),
    [
        ("row", [["76 of 84", "8 of 84"], ["4 of 16", "12 of 16"]]),
        ("column", [["76 of 80", "4 of 80"], ["8 of 20", "12 of 20"]]),
        ("total", [["76 of 100", "8 of 100", "4 of 100", "12 of 100"]]),
        (None, []),
    ],
)
def test_heatmap_frames_the_cells_that_share_a_denominator(normalize, framed):
    ax = plots.confusion_heatmap(COUNTS, normalize=normalize)
    frames = [patch.get_bbox() for patch in ax.patches if not patch.get_fill()]
    captions = {text.get_position(): text.get_text().splitlines()[-1] for text in ax.texts[1::2]}
    assert [[text for xy, text in captions.items() if f.contains(*xy)] for f in frames] == framed


def test_icon_array_has_an_icon_per_case_and_outlines_the_rest():
    lines = plots.icon_array(COUNTS, among="flagged").lines
    assert {
        line.get_marker(): (len(line.get_xdata()), line.get_fillstyle() == "full") for line in lines
    } == {
        plots.OUTCOMES[cell].marker: (getattr(COUNTS, cell), cell in ("tp", "fp"))
        for cell in plots.OUTCOMES
    }
    assert len({tuple(xy) for line in lines for xy in line.get_xydata()}) == 100


def test_too_many_icons_are_refused():
    with pytest.raises(ValueError, match="cases_per_icon"):
        plots.icon_array(lu.Confusion(tp=10**6, fp=0, fn=0, tn=0))


def test_roc_curves():
    models = {"good": SCORES, "backwards": -SCORES}
    lines = plots.roc_curves(TRUTH, models).lines
    for line, (name, scores) in zip(lines[:2], models.items(), strict=True):
        fpr, tpr, _ = metrics.roc_curve(TRUTH, scores, drop_intermediate=False)
        assert line.get_xydata() == approx(np.column_stack([fpr, tpr]))
        assert line.get_label() == f"{name}\nAUC {metrics.auc(fpr, tpr):.3f}"


def test_zoomed_roc_with_a_marked_threshold():
    ax = plots.roc_curves(TRUTH, SCORES, threshold=0.8, max_fpr=0.1)
    flagged = SCORES >= 0.8
    assert ax.lines[1].get_xydata()[0] == approx([flagged[~TRUTH].mean(), flagged[TRUTH].mean()])
    assert ax.get_xlim() == approx((0, 0.1), abs=0.005)


def test_the_area_under_the_drawn_pr_steps_is_average_precision():
    curve, chance = plots.pr_curves(TRUTH, SCORES).lines
    x, y = curve.get_path().vertices.T
    assert np.trapezoid(y, x) == approx(metrics.average_precision_score(TRUTH, SCORES))
    assert chance.get_ydata() == approx([TRUTH.mean()] * 2)


def test_gains_and_lift():
    truth, scores = [1, 0, 1, 0], [4, 3, 2, 1]
    gains = plots.gains_curves(truth, scores).lines[0]
    assert gains.get_xydata().tolist() == [[0, 0], [0.25, 0.5], [0.5, 0.5], [0.75, 1], [1, 1]]
    lift = plots.lift_curves(truth, scores).lines[0].get_data()
    assert np.interp([0.25, 0.5, 0.75, 1], *lift) == approx([2, 1, 4 / 3, 1])


def test_lift_picks_at_random_among_tied_scores():
    lift = plots.lift_curves([1, 1, 0, 0, 0], [2, 1, 1, 1, 1]).lines[0].get_data()
    # Flagging two cases finds one positive for sure, and the other a quarter of the time.
    assert np.interp([0.1, 0.4], *lift) == approx([2.5, 1.25 / 2 / 0.4], abs=0.001)


def test_aic_comparison():
    ax = plots.aic_comparison(pd.DataFrame({"k": [4, 2], "delta": [0, 66.27]}, index=["a", "b"]))
    assert ax.lines[0].get_xdata().tolist() == [0, 66.27]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["a (k = 4)", "b (k = 2)"]


def test_train_test_error_rings_the_best_held_out_error():
    train, test, ring = plots.train_test_error([1, 2, 3], [5, 3, 1], [6, 4, 7]).lines
    assert (train.get_ydata().tolist(), test.get_ydata().tolist()) == ([5, 3, 1], [6, 4, 7])
    assert ring.get_xydata().tolist() == [[2, 4]]


def test_intervals():
    ax = plots.intervals({"a": lu.Interval(0.8, 0.7, 0.85, 0.95)})
    assert ax.collections[0].get_segments()[0].tolist() == [[0.7, 0], [0.85, 0]]
    assert ax.lines[0].get_xydata().tolist() == [[0.8, 0]]


def test_a_plot_uses_the_axes_given_and_changes_no_setting():
    settings, (figure, ax) = dict(plt.rcParams), plt.subplots()
    assert plots.roc_curves(TRUTH, SCORES, ax=ax) is ax
    assert plt.get_fignums() == [figure.number]
    assert dict(plt.rcParams) == settings


def test_rates_by_threshold_flags_a_float32_score_at_its_own_value():
    scores = np.float32([0.7, 0.1, 0.9])  # The first is a little under 0.7.
    (recall,) = plots.rates_by_threshold([1, 0, 1], scores, "recall").lines
    assert (recall.get_xdata()[1400], recall.get_ydata()[1400]) == approx((0.7, 1))


def test_heatmap_of_weights_that_sum_to_one():
    ax = plots.confusion_heatmap(lu.Confusion(tp=0.12, fp=0.08, fn=0.04, tn=0.76))
    assert [text.get_text() for text in ax.texts[::2]] == ["0.76", "0.08", "0.04", "0.12"]


@pytest.mark.parametrize("draw", [plots.confusion_heatmap, plots.icon_array])
def test_scikit_learns_matrix_is_refused(draw):
    with pytest.raises(TypeError, match=r"lu\.confusion"):
        draw(metrics.confusion_matrix(TRUTH, TRUTH))


NAMES = ("$5_a_b to $10", "_baseline")  # The first is not a valid formula.


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "draw",
    [
        lambda: plots.roc_curves(TRUTH, dict.fromkeys(NAMES, SCORES)),
        lambda: plots.scores_by_class(TRUTH, SCORES, names=NAMES),
        lambda: plots.confusion_heatmap(COUNTS, names=NAMES),
        lambda: plots.intervals(dict.fromkeys(NAMES, lu.auc_interval(TRUTH, SCORES))),
    ],
)
def test_names_are_shown_as_typed(draw):
    ax = draw()
    ax.figure.draw_without_rendering()
    shown = ax.get_legend().get_texts() if ax.get_legend() else ax.get_yticklabels()
    assert all(name in text.get_text() for name, text in zip(NAMES, shown, strict=False))


def test_a_long_title_stays_in_the_figure_beside_wide_row_labels():
    with plt.rc_context():
        plots.use_style()
        rows = {"a model whose name is really rather long": lu.auc_interval(TRUTH, SCORES)}
        ax = plots.intervals(rows, title="The interval is wide, so this model may be no better")
        ax.figure.draw_without_rendering()
    assert ax.get_tightbbox().x1 <= ax.figure.bbox.x1
