"""Every row of the table of inputs in docs/metrics.md."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecture_utils as lu

TRUTH = [1, 0, 0, 1, 0, 0, 1, 0]
SCORES = [0.6, 0.2, 0.7, 0.7, 0.4, 0.55, 0.3, 0.1]
FLAGS = [1, 0, 1, 1, 0, 1, 0, 0]
COUNTS = lu.Confusion(tp=2, fp=2, fn=1, tn=3)
AUC = (4 + 4.5 + 2) / 15

SCORE_METRICS = {
    "confusion_at": lambda y, s, **k: lu.confusion_at(y, s, 0.5, **k),
    "threshold_sweep": lambda y, s, **k: lu.threshold_sweep(y, s, **k).tp.tolist(),
    "roc_auc": lu.roc_auc,
    "average_precision": lu.average_precision,
    "partial_auc": lambda y, s, **k: lu.partial_auc(y, s, 0.5, **k),
    "auc_interval": lu.auc_interval,
    "compare_aucs": lambda y, s, **k: lu.compare_aucs(y, s, s, **k),
    "bootstrap_interval": lambda y, s, **k: lu.bootstrap_interval(y, s, "accuracy", 0.5, **k),
}
each_metric = pytest.mark.parametrize("metric", SCORE_METRICS.values(), ids=SCORE_METRICS)

CONTAINERS = [
    tuple,
    np.array,
    pd.Series,
    pd.Index,
    pd.Categorical,
    pd.DataFrame,
    pd.array,
    np.ma.array,
    lambda values: pd.Series(values, dtype="category"),
    lambda values: pd.Series(values, dtype=object),
    lambda values: pd.Series(values).convert_dtypes(),
    lambda values: pd.DataFrame(values).convert_dtypes(),
]


def coded(values, negative, positive):
    return [positive if value else negative for value in values]


@pytest.mark.parametrize("hold", CONTAINERS)
def test_any_container(hold):
    assert lu.roc_auc(hold(TRUTH), hold(SCORES), weights=hold([2] * 8)) == approx(AUC)
    for labels in [(0, 1), (False, True), (-1, 1), (0.0, 1.0)]:
        assert lu.confusion(hold(coded(TRUTH, *labels)), hold(coded(FLAGS, *labels))) == COUNTS
    words = [hold(coded(values, "well", "ill")) for values in (TRUTH, FLAGS)]
    assert lu.confusion(*words, pos_label="ill") == COUNTS


@each_metric
@pytest.mark.parametrize("labels", [("healthy", "cancer"), (2, 1), (1, 2)])
def test_other_labels_need_positive(metric, labels):
    truth = coded(TRUTH, *labels)
    with pytest.raises(ValueError, match=f"{labels[1]!r}, {labels[0]!r}.*pos_label="):
        metric(truth, SCORES)
    assert metric(truth, SCORES, pos_label=labels[1]) == metric(TRUTH, SCORES)


def test_zero_can_be_the_positive_label():
    assert lu.confusion(TRUTH, FLAGS, pos_label=0) == lu.Confusion(tp=3, fp=1, fn=2, tn=2)


@each_metric
@pytest.mark.parametrize(
    ("truth", "scores", "message"),
    [
        ([0, 1, 2], [0.1, 0.2, 0.3], "two labels, but there are 3"),
        ([0, 1, -1], [0.1, 0.2, 0.3], "two labels, but there are 3"),
        (TRUTH, SCORES[1:], r"8 rows but \w+ has 7.*dropped rows.*\.loc"),
        (pd.Series(TRUTH), pd.Series(SCORES)[::-1], r"indexes.*dropped rows.*\.loc"),
        ([1, None, 0], [0.1, 0.2, 0.3], "missing label in 1 of 3"),
        ([1, np.nan, np.nan], [0.1, 0.2, 0.3], "missing label in 2 of 3"),
        (["a", np.nan, "a"], [0.1, 0.2, 0.3], "missing label in 1 of 3"),
        (pd.array([True, None, False]), [0.1, 0.2, 0.3], "missing label in 1 of 3"),
        (np.ma.array([1, 0, 0], mask=[0, 1, 0]), [0.1, 0.2, 0.3], "missing label in 1 of 3"),
        ([1, 0, 0], [np.nan, np.inf, 0.3], "infinite in 2 of 3"),
        ([1, 0, 0], pd.array([0.1, None, 0.3]), "infinite in 1 of 3"),
        ([1, 0, 0], [0.1, None, 0.3], "infinite in 1 of 3"),
        ([], [], "0 rows"),
        ([1, 0], [[0.4, 0.6], [0.9, 0.1]], r"\[:, 1\]"),
        ([1, 0], np.ones((2, 3)), "one column"),
        (SCORES, TRUTH, "swapped"),
        ([0.09, 0.31, 0.09], [0, 1, 1], "swapped"),
        ([3, 9, 5], [0, 1, 1], "swapped"),
    ],
)
def test_bad_rows(metric, truth, scores, message):
    with pytest.raises(ValueError, match=message):
        metric(truth, scores)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: lu.roc_auc(TRUTH, SCORES, pos_label="1"), ValueError, "not one of the labels"),
        (lambda: lu.confusion(TRUTH, SCORES), ValueError, "probabilities.*confusion_at"),
        (lambda: lu.confusion(SCORES, TRUTH), ValueError, "swapped"),
        (lambda: lu.confusion([0, 1], [-1, 1]), ValueError, "there are 3"),
        (lambda: lu.confusion(TRUTH, None), TypeError, "None"),
        (lambda: lu.roc_auc([0.2, 0.7], ["no", "yes"]), TypeError, "swapped"),
        (lambda: lu.roc_auc(TRUTH, iter(SCORES)), TypeError, "a value per row"),
        (lambda: lu.roc_auc([0, 1], [1, 2], weights=[-1, 1]), ValueError, "negative in 1 of 2"),
        (lambda: lu.roc_auc([0, 1], [1, 2], weights=[0, 0]), ValueError, "All 2 weights are zero"),
        (lambda: lu.confusion([0, 1], [0, 1], weights=[1, np.nan]), ValueError, "1 of 2"),
        (lambda: lu.confusion_at(TRUTH, SCORES, np.nan), ValueError, "threshold is NaN"),
        (lambda: lu.confusion_at(TRUTH, SCORES, [0.5]), TypeError, "one number"),
        (lambda: lu.threshold_sweep([0, 1], [2**60, 2**60 + 1]), ValueError, "would merge"),
        (lambda: lu.partial_auc(TRUTH, SCORES, 0), ValueError, "max_fpr"),
        (lambda: lu.auc_interval(TRUTH, SCORES, 95), ValueError, "such as 0.95"),
        (lambda: lu.rates_by_group([0, 1], [1, 2], ["a", None], 1), ValueError, "missing in 1"),
        (lambda: lu.Confusion(*np.eye(2).ravel()), TypeError, "positional"),
        (lambda: lu.Confusion(tp=-1, fp=0, fn=0, tn=0), ValueError, "0 or more"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_hard_labels_as_scores_give_the_right_area_and_a_warning():
    with pytest.warns(UserWarning, match="only 0 and 1") as caught:
        assert lu.roc_auc(TRUTH, FLAGS) == approx((2 / 3 + 3 / 5) / 2)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize(
    "area",
    [
        lu.roc_auc,
        lu.average_precision,
        SCORE_METRICS["partial_auc"],
        lambda y, s: lu.auc_interval(y, s).high,
        lambda y, s: lu.compare_aucs(y, s, s).p_value,
        lambda y, s: lu.bootstrap_interval(y, s).low,
        lambda y, s: lu.bootstrap_interval(y, s, "average_precision").estimate,
    ],
)
def test_one_class_has_no_area(area, label):
    with pytest.warns(UserWarning, match="class"):
        assert np.isnan(area([label] * 3, [0.2, 0.4, 0.6]))


def test_one_class_keeps_four_cells_and_undefined_is_nan():
    counts = lu.confusion(["well"] * 3, ["well"] * 3, pos_label="ill")
    assert counts == lu.Confusion(tp=0, fp=0, fn=0, tn=3)
    assert np.isnan([counts.precision, counts.recall, counts.f1, counts.mcc, counts.kappa]).all()
    assert lu.threshold_sweep([0, 0], [0.2, 0.4]).fp.tolist() == [0, 1, 2]


def test_scores_are_never_merged_or_flipped():
    assert lu.roc_auc([0, 1], [0.5, 0.5 + 1e-10]) == 1
    assert lu.roc_auc([0, 1], [2**60, 2**60 + 1]) == 1
    assert lu.roc_auc([1, 0], [0.2, 0.9]) == 0


@pytest.mark.parametrize("threshold", [0.7, np.float64(0.7), np.float32(0.7)])
def test_a_float32_score_is_flagged_at_its_own_value(threshold):
    scores = np.array(SCORES, dtype=np.float32)
    assert lu.confusion_at(TRUTH, scores, threshold).flagged == 2


@each_metric
def test_an_ordered_category_is_a_score(metric):
    codes = [2, 0, 2, 1, 0, 1, 1, 0]
    grades = pd.Categorical.from_codes(codes, ["low", "medium", "high"], ordered=True)
    assert metric(TRUTH, grades) == metric(TRUTH, pd.Series(grades)) == metric(TRUTH, codes)
    with pytest.raises(TypeError, match=r"ordered pd\.Categorical"):
        metric(TRUTH, grades.as_unordered())
    with pytest.raises(ValueError, match="order is not that of their numbers"):
        metric(TRUTH, pd.Categorical(codes, [2, 1, 0], ordered=True))


def test_levels_that_are_written_in_digits_keep_their_numbers():
    stars = pd.Categorical(["3", "4", "5", "10"], ["3", "4", "5", "10"], ordered=True)
    assert lu.confusion_at([0, 1, 1, 1], stars, 5) == lu.Confusion(tp=2, fp=0, fn=1, tn=1)


@pytest.mark.parametrize(
    ("truth", "flags", "pos_label"),
    [
        (["1", "1"], [1, 1], 1),
        (["1", "1"], [1, 1], "1"),
        (["1", "1"], [1, 1], None),
        ([1, 1], [1, 1], "1"),
        (["True", "True"], [True, True], True),
        (["ill", "ill"], [1, 1], "ill"),
        (["yes", "yes"], ["Yes", "Yes"], "yes"),
        (["yes", "yes "], ["yes", "yes"], "yes"),
        (["ill", "ill"], ["ill", "ill"], "Ill"),
    ],
)
def test_two_spellings_of_a_label_are_not_two_classes(truth, flags, pos_label):
    with pytest.raises(ValueError, match="not coded alike"):
        lu.confusion(truth, flags, pos_label=pos_label)


def test_inputs_are_left_as_they_were():
    scores = np.array(SCORES)
    for metric in SCORE_METRICS.values():
        metric(TRUTH, scores)
    assert scores.tolist() == SCORES


def test_a_confusion_is_an_immutable_labelled_table():
    with pytest.raises(dataclasses.FrozenInstanceError):
        COUNTS.tp = 3
    assert "<th>truly positive</th>" in COUNTS._repr_html_()
    assert "FN = 1" in COUNTS._repr_html_()
