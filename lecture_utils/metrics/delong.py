"""DeLong's standard error for an AUC, and for the difference of two.

A case's *placement* is the share of the other class that it is ranked correctly against. The AUC is
the mean placement of the positives, and of the negatives too, so its variance follows from theirs.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_utils.metrics.areas import area, share_outscored
from lecture_utils.metrics.cautions import warn
from lecture_utils.metrics.inputs import Flags, read_scores
from lecture_utils.metrics.interval import Interval, tail_probability
from lecture_utils.metrics.ranking import Ranking, SortedScores, rank, warn_of_hard_labels


@dataclass(frozen=True)
class AucComparison:
    """The first AUC minus the second, its 95% interval, and a two-sided test of no difference."""

    difference: float
    low: float
    high: float
    z: float
    p_value: float

    def __repr__(self) -> str:
        interval = Interval(self.difference, self.low, self.high, 0.95)
        return f"AUC difference {interval}, z = {self.z:.2f}, p = {self.p_value:.2g}"


def auc_interval(
    y_true: ArrayLike, y_score: ArrayLike, level: float = 0.95, *, pos_label: Hashable = None
) -> Interval:
    """The ROC AUC with DeLong's interval, cut to [0, 1].

    It rests on a normal approximation, and is too narrow with few positives or an AUC near 1.

    >>> auc_interval([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6])
    0.889 (95% interval 0.581 to 1.000)
    """
    ranking = rank(y_true, y_score, pos_label=pos_label)
    positives, negatives = ranking.positives, ranking.negatives
    auc = area(ranking, "roc_auc")
    error = math.nan
    if not math.isnan(auc):
        error = _standard_error(
            _placements(positives, negatives), _placements(negatives, positives)
        )
    margin = _margin(error, level)
    low, high = np.clip([auc - margin, auc + margin], 0, 1).tolist()
    return Interval(auc, low, high, level)


def compare_aucs(
    y_true: ArrayLike, score_a: ArrayLike, score_b: ArrayLike, *, pos_label: Hashable = None
) -> AucComparison:
    """DeLong's paired test of two models that scored the same rows.

    >>> compare_aucs([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]).p_value
    1.0
    """
    truth, (a, b), _ = read_scores(y_true, pos_label, None, score_a=score_a, score_b=score_b)
    if truth.all() or not truth.any():
        return AucComparison(*[area(Ranking.of(truth, a), "roc_auc")] * 5)
    (positives_a, negatives_a), (positives_b, negatives_b) = (
        _placements_by_row(truth, scores) for scores in (a, b)
    )
    gains = positives_a - positives_b
    difference = float(gains.mean())
    error = _standard_error(gains, negatives_a - negatives_b)
    if error == 0:
        z = math.copysign(math.inf, difference) if difference else 0.0
    else:
        z = difference / error
    margin = _margin(error, 0.95)
    p_value = math.erfc(abs(z) / math.sqrt(2))
    return AucComparison(difference, difference - margin, difference + margin, z, p_value)


def _placements(own: SortedScores, others: SortedScores) -> NDArray[np.float64]:
    """For negatives this is 1 minus the placement, which has the same variance."""
    starts = own.run_starts()
    rivals = others.above_and_at_or_above(own.scores[starts[:-1]])
    return share_outscored(*rivals, others.total).repeat(np.diff(starts))


def _placements_by_row(truth: Flags, scores: NDArray[Any]) -> list[NDArray[np.float64]]:
    """The positives' placements and the negatives', in row order so that two models pair up."""
    warn_of_hard_labels(scores)
    classes = [scores.compress(rows) for rows in (truth, ~truth)]
    orders = [own.argsort() for own in classes]
    in_order = [SortedScores(own.take(order)) for own, order in zip(classes, orders, strict=True)]
    by_row = [np.empty(len(own)) for own in classes]
    for placements, order, own, others in zip(
        by_row, orders, in_order, in_order[::-1], strict=True
    ):
        placements[order] = _placements(own, others)
    return by_row


def _standard_error(*classes: NDArray[np.float64]) -> float:
    if min(map(len, classes)) < 2:
        warn("A standard error needs at least two positives and two negatives, so it is NaN.")
        return math.nan
    return math.sqrt(sum(placements.var(ddof=1) / len(placements) for placements in classes))


def _margin(standard_error: float, level: float) -> float:
    return -NormalDist().inv_cdf(tail_probability(level)) * standard_error
