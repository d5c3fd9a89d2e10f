"""What an explorer stores in a notebook, and the input that it takes."""

from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from lecture_utils import explorers

TOY = [1, 0, 0, 1, 0, 0], [0.6, 0.2, 0.7, 0.7, 0.4, 0.55]
SIDES = list("aabbab")


def all_five(truth, score, **options):
    return [
        explorers.threshold(truth, score, **options),
        explorers.prevalence(truth, score, 0.15, **options),
        explorers.separation(truth, score, **options),
        explorers.costs(truth, score, **options),
        explorers.groups(truth, score, np.arange(len(truth)) % 2, **options),
    ]


def html(figures):
    return [figure.html for figure in figures]


def opening(figure):
    stops = figure.table["stops"]
    return stops["text"][stops["start"]]


def test_noise_in_the_last_digits_changes_no_byte(spam):
    truth, score = spam
    noisy = score * (1 + np.random.default_rng(0).normal(0, 1e-13, len(score)))
    assert html(all_five(truth, noisy)) == html(all_five(truth, score))
    row = np.abs(score - 0.152).argmin()
    starts = [explorers.threshold(truth, s, start=s[row] - 1e-11) for s in (score, noisy)]
    assert starts[0].html == starts[1].html


def test_a_computed_start_flags_the_same_rows(spam):
    truth, score = spam
    for start in score[:40]:
        shown = float(opening(explorers.threshold(truth, score, start=start)))
        assert np.array_equal(score >= shown, score >= start)


@pytest.mark.parametrize(
    ("score", "start", "expected"),
    [
        (TOY[1], None, "0.50"),
        (TOY[1], 0.1525, "0.1525"),
        (TOY[1], -2, "-2.00"),
        ([2.5, -1, 0.3, 1, -2, -0.5], None, "0.00"),
        ([9, 1, 7, 8, 2, 3], None, "4"),
    ],
)
def test_where_the_threshold_starts(score, start, expected):
    assert opening(explorers.threshold(TOY[0], score, start=start)) == expected


def test_the_slider_is_finer_where_scores_crowd():
    score = np.random.default_rng(0).random(2000) ** 12
    stops = explorers.threshold(np.arange(2000) % 2, score).table["stops"]["text"]
    assert np.sum(score < 0.01) > 1200
    assert np.histogram(score, [float(stop) for stop in stops[1:]])[0].max() < 250


def test_a_million_rows_stay_small():
    rng = np.random.default_rng(0)
    truth = rng.random(1_000_000) < 0.1
    score = 1 / (1 + np.exp(5 - 2 * truth - 2 * rng.normal(size=len(truth))))
    assert max(len(text.encode()) for text in html(all_five(truth, score))) < 150_000


def test_word_labels_give_the_same_explorers():
    words = pd.Series(TOY[0]).map({0: "well", 1: "ill"})
    assert html(all_five(words, TOY[1], pos_label="ill")) == html(all_five(*TOY))


def test_a_still_is_drawn_apart_from_the_html_and_from_pyplot(gallery):
    settings = dict(plt.rcParams)
    for figure in gallery:
        pixels = np.round(255 * plt.imread(BytesIO(figure.png))[..., :3])
        assert np.ptp(pixels, axis=-1).max() > 60, "it has no colour"
        assert "base64" not in figure.html and figure.html.isascii()
    assert plt.get_fignums() == [] and dict(plt.rcParams) == settings


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explorers.threshold(*TOY, rates=["auc"]), "rates='auc' is not one of"),
        (lambda: explorers.threshold(*TOY, curves=["lift"]), "Choose from: roc, pr"),
        (lambda: explorers.threshold(*TOY, names="ab"), "two names"),
        (lambda: explorers.threshold(*TOY, start=np.nan), "NaN"),
        (lambda: explorers.threshold(*TOY, start=np.inf), "finite"),
        (lambda: explorers.threshold(*TOY, start="0.5"), "one number"),
        (lambda: explorers.threshold(*TOY[::-1]), "swapped"),
        (lambda: explorers.prevalence([0, 0], [0.1, 0.9], 0.5), "no positives"),
        (lambda: explorers.separation([1, 1], [0.1, 0.9]), "no negatives"),
        (lambda: explorers.separation(TOY[0]), "both y_true and y_score"),
        (lambda: explorers.costs(*TOY, fn_cost=0), "above 0"),
        (lambda: explorers.groups(*TOY, list("abcabc")), "group has 3: a, b, c"),
        (lambda: explorers.groups(*TOY, [*SIDES[1:], None]), "missing in 1 of 6"),
        (lambda: explorers.groups(*TOY, SIDES[1:]), "group has 5"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_one_class_has_undefined_rates():
    figure = explorers.threshold([0, 0, 0], [0.1, 0.5, 0.9], rates=["recall"])
    assert set(figure.table["rates"][0]["text"]) == {"undefined"}
    assert figure.png and figure.html
