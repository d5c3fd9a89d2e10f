"""At every stop of every slider, the page shows what Python computes from the raw rows."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import confusion_matrix, roc_auc_score

import lecture_utils as lu
from lecture_utils import explorers
from tests.explorers import driver

CELLS = ("tn", "fp", "fn", "tp")
SHARES = [
    "accuracy",
    "flagged_share",
    "balanced_accuracy",
    "precision",
    "recall",
    "specificity",
    "fpr",
    "fnr",
    "npv",
]

rng = np.random.default_rng(0)
TRUTH = rng.random(500) < 0.3
NORMAL = rng.normal(size=500) + TRUTH
SCORES = {
    "both signs": NORMAL,
    "tiny": np.exp(NORMAL) * 1e-9,
    "huge": NORMAL * 1e12,
    "far from zero": 1e6 + NORMAL / 100,
    "heavy tail": np.exp(5 * NORMAL),
    "whole": np.round(20 * NORMAL).astype(int),
    "bytes": np.clip(100 + 60 * NORMAL, 0, 255).astype(np.uint8),
    "votes, on the stops": np.round(norm.cdf(NORMAL), 2),
    "float32, on the stops": np.round(norm.cdf(NORMAL), 2).astype(np.float32),
    "constant": np.full(500, 0.3),
}


def percent(share):
    return "undefined" if np.isnan(share) else f"{share:.1%}"


def cells_by_hand(truth, score, threshold):
    counts = confusion_matrix(truth, score >= threshold, labels=[0, 1]).ravel()
    return {name: f"{count:,}" for name, count in zip(CELLS, counts, strict=True)}


def test_threshold_shows_every_count_and_rate(show, spam):
    (explorer,) = show(explorers.threshold(*spam, rates=[*SHARES, "tpr", "f1"]))
    opening = driver.numbers(explorer)
    assert [opening[name] for name in ("threshold", *CELLS)] == [0.5, 3547, 7, 355, 12]
    stops = driver.every_stop(explorer, "threshold")
    assert len(stops) > 70
    for shown in stops:
        threshold = float(shown["threshold"])
        python = lu.confusion_at(*spam, threshold)
        assert shown == {
            "threshold": shown["threshold"],
            **cells_by_hand(*spam, threshold),
            **{name: percent(getattr(python, name)) for name in SHARES},
            "tpr": percent(python.recall),
            "f1": f"{python.f1:.3f}",
        }


def test_threshold_runs_from_flagging_all_to_none_on_any_scores(show):
    figures = [explorers.threshold(TRUTH, score, rates=()) for score in SCORES.values()]
    for (kind, score), explorer in zip(SCORES.items(), show(*figures), strict=True):
        stops = driver.every_stop(explorer, "threshold")
        flagged = [score >= float(shown["threshold"]) for shown in stops]
        assert flagged[0].all() and not flagged[-1].any(), kind
        assert [int(shown["tp"]) for shown in stops] == [sum(f & TRUTH) for f in flagged], kind
        assert [int(shown["fp"]) for shown in stops] == [sum(f & ~TRUTH) for f in flagged], kind


def test_rates_can_be_shown_as_fractions(spam):
    table = explorers.threshold(*spam, rates=("precision", "recall", "f1"), fractions=True).table
    opening = [rate["text"][table["stops"]["start"]] for rate in table["rates"]]
    assert opening == ["12 / 19 = 63.2%", "12 / 367 = 3.3%", "0.062"]
    assert table["rates"][0]["text"][-1] == "0 / 0 = undefined"


def test_the_dots_sit_at_the_rates(show, spam):
    (explorer,) = show(explorers.threshold(*spam))
    driver.move(explorer, "threshold", 0.1)
    expected = {"roc": (1612 / 3554, 307 / 367), "pr": (307 / 367, 307 / 1919)}
    for name, point in expected.items():
        dot = explorer.locator(f"[data-point={name}]")
        box, frame = dot.bounding_box(), dot.locator("..").bounding_box()
        across = (box["x"] + box["width"] / 2 - frame["x"]) / frame["width"]
        up = 1 - (box["y"] + box["height"] / 2 - frame["y"]) / frame["height"]
        assert (across, up) == pytest.approx(point, abs=0.01)
    driver.slider(explorer).press("End")
    assert explorer.locator("[data-point=pr]").is_hidden()


def test_prevalence_follows_bayes_rule(show, spam):
    (explorer,) = show(explorers.prevalence(*spam, 0.1))
    own = driver.texts(explorer)
    assert (own["base_rate"], own["precision"]) == ("9.4%", percent(307 / 1919))
    recall, fpr = 307 / 367, 1612 / 3554
    for shown in driver.every_stop(explorer, "base_rate"):
        base = 367 / 3921 if shown == own else float(shown["base_rate"][:-1]) / 100
        tp, fp = 1000 * base * recall, 1000 * (1 - base) * fpr
        assert (shown["tp"], shown["fp"]) == (f"{tp:.1f}", f"{fp:.1f}")
        assert shown["precision"] == percent(tp / (tp + fp))
        assert (shown["recall"], shown["fpr"]) == (percent(recall), percent(fpr))
        assert int(shown["flagged"]) == round(tp + fp) == 1000 - int(shown["not_flagged"])
    drawn = [path.get_attribute("d").count("M") for path in explorer.locator(".icons path").all()]
    assert sum(drawn) == 1000 and drawn[0] == round(900 * recall)


def test_separation_shows_the_auc_and_a_curve_with_that_area(show, spam):
    truth, score = spam
    figures = explorers.separation(), explorers.separation(truth, score)
    references = (
        lambda shift: norm.cdf(shift / np.sqrt(2)),
        lambda shift: roc_auc_score(truth, score + shift * truth),
    )
    for figure, explorer, auc in zip(figures, show(*figures), references, strict=True):
        stops = driver.every_stop(explorer, "shift")
        assert float(stops[0]["auc"]) < 0.3 and float(stops[-1]["auc"]) > 0.98
        for shown, (fpr, tpr) in zip(stops, figure.table["roc"], strict=True):
            expected = auc(float(shown["shift"]))
            assert shown["auc"] == f"{expected:.3f}"
            assert np.trapezoid(tpr, fpr) / 100**2 == pytest.approx(expected, abs=0.005)


def test_separation_is_as_exact_with_many_positives():
    rng = np.random.default_rng(1)
    truth = rng.random(50_000) < 0.5
    score = rng.normal(size=len(truth)) + truth
    table = explorers.separation(truth, score).table
    exact = [lu.roc_auc(truth, score + float(shift) * truth) for shift in table["stops"]["text"]]
    assert list(table["auc"]) == [f"{auc:.3f}" for auc in exact]


def test_costs_finds_the_cheapest_of_all_thresholds(show, spam):
    truth, score = spam
    (explorer,) = show(explorers.costs(truth, score, fn_cost=9))
    assert driver.numbers(explorer)["fn_cost"] == 9

    candidates = np.append(np.unique(score[truth == 1]), np.inf)

    def bill(threshold, fp_cost, fn_cost):
        flagged = score >= np.reshape(threshold, (-1, 1))
        errors = np.where(truth, fn_cost * ~flagged, fp_cost * flagged)
        return f"{1000 * errors.mean(axis=1).min():,.1f}"

    for fp_cost in (1, 3, 100):
        driver.move(explorer, "fp_cost", fp_cost)
        for shown in driver.every_stop(explorer, "fn_cost"):
            pair, best = (fp_cost, int(shown["fn_cost"])), float(shown["threshold"])
            assert shown["cost"] == bill(best, *pair) == bill(candidates, *pair)
            assert shown.items() >= cells_by_hand(truth, score, best).items()
            assert float(shown["formula"]) == pytest.approx(fp_cost / sum(pair), rel=0.005)
            assert shown["cost_at_formula"] == bill(float(shown["formula"]), *pair)
            assert shown["cost_flagging_all"] == bill(0, *pair)
            assert shown["cost_flagging_none"] == bill(np.inf, *pair)


def test_costs_offers_no_formula_for_scores_that_are_not_probabilities(show):
    (explorer,) = show(explorers.costs(TRUTH, NORMAL))
    assert {"formula", "cost_at_formula"}.isdisjoint(driver.numbers(explorer))


def test_groups_have_a_threshold_each(show, compas):
    truth, score, race = compas
    (explorer,) = show(explorers.groups(truth, score, race, start=5))
    opening = driver.texts(explorer)
    published = {"first.fpr": "44.8%", "first.fnr": "28.0%", "second.fpr": "23.5%"}
    assert opening.items() >= {**published, "second.fnr": "47.7%", "gap.fpr": "21.4"}.items()
    black = race == "African-American"
    for threshold in range(1, 12):
        driver.move(explorer, "first.threshold", threshold)
        first = lu.confusion_at(truth[black], score[black], threshold)
        for shown in driver.every_stop(explorer, "second.threshold"):
            second = lu.confusion_at(truth[~black], score[~black], int(shown["second.threshold"]))
            for rate in ("fpr", "fnr", "precision"):
                a, b = getattr(first, rate), getattr(second, rate)
                assert (shown[f"first.{rate}"], shown[f"second.{rate}"]) == (percent(a), percent(b))
                assert shown[f"gap.{rate}"] == percent(abs(a - b)).removesuffix("%")
