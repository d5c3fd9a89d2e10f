"""A test of whether two AUCs, measured on the same rows, differ."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_utils.metrics.areas import area
from lecture_utils.metrics.auc_interval import has_few_cases, smallest_p
from lecture_utils.metrics.delong import Placements, placements_by_row, standard_error
from lecture_utils.metrics.inputs import Flags, read_scores
from lecture_utils.metrics.interval import (
    Interval,
    errors_each_way,
    require_method,
)
from lecture_utils.metrics.ranking import Ranking, warn_of_hard_labels

_ROUNDING = 1e-12
_FEW_DISAGREEMENTS = 7  # Chosen by simulation. benchmarks/coverage.py shows that it holds.


@dataclass(frozen=True)
class AucComparison:
    """The first AUC minus the second, its 95% interval, and a two-sided test of no difference."""

    difference: float
    low: float
    high: float
    z: float
    p_value: float

    @property
    def estimate(self) -> float:
        """The difference, under the name that an `Interval` gives it."""
        return self.difference

    def __repr__(self) -> str:
        interval = Interval(self.difference, self.low, self.high, 0.95)
        return f"AUC difference {interval}, z = {self.z:.2f}, p = {self.p_value:.2g}"


def compare_aucs(
    y_true: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike,
    *,
    pos_label: Hashable = None,
    method: str = "auto",
) -> AucComparison:
    """A paired test of two models that scored the same rows.

    With plenty of cases this is DeLong's test, and with few it is more cautious. `method="delong"`
    gives his in every case, as R's pROC does.

    >>> compare_aucs([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]).p_value
    1.0
    """
    require_method(method, "auto", "delong")
    truth, (a, b), _ = read_scores(y_true, pos_label, None, score_a=score_a, score_b=score_b)
    warn_of_hard_labels(a)
    warn_of_hard_labels(b)
    if truth.all() or not truth.any():
        return AucComparison(*[area(Ranking.of(truth, a), "roc_auc")] * 5)
    return comparison_of(truth, a, b, method)


def comparison_of(
    truth: Flags, a: NDArray[Any], b: NDArray[Any], method: str = "auto", level: float = 0.95
) -> AucComparison:
    """The `compare_aucs` of checked rows that hold both classes."""
    first, second = placements_by_row(truth, a), placements_by_row(truth, b)
    gains = [own - other for own, other in zip(first, second, strict=True)]
    difference, error = float(gains[0].mean()), standard_error(gains)
    sizes, cases = [len(own) for own in gains], math.inf
    if method == "auto":
        is_few = any(has_few_cases(own[0].mean(), min(sizes)) for own in (first, second))
        if (behind := _cases_behind(gains, error)) < _FEW_DISAGREEMENTS:
            cases = 2 * behind + 1  # Satterthwaite's rule gives two degrees of freedom for each.
        if is_few or error < _ROUNDING:
            # Allow each class half an unseen case on which the models disagree completely.
            error = math.sqrt(error**2 + sum(0.5 / size**2 for size in sizes))
            cases = min(cases, *sizes)
    z = difference / error if error else math.copysign(math.inf, difference) if difference else 0.0
    p_value = _two_sided_p(z, cases)
    if method == "auto" and p_value < (floor := smallest_p(*sizes)):
        p_value = floor
        if floor > 1 - level:  # The interval must not rule out a difference of 0 either.
            z = math.copysign(errors_each_way(1 - floor, cases), difference)
            error = difference / z
    margin = errors_each_way(level, cases) * error
    low, high = difference - margin, difference + margin
    if method == "auto":
        low, high = np.clip([low, high], -1, 1).tolist()
    return AucComparison(difference, low, high, z, p_value)


def _cases_behind(gains: Placements, error: float) -> float:
    """How many cases the standard error rests on: 3, if the models agree on all but three."""
    if error < _ROUNDING or math.isnan(error):
        return 1
    squares = [np.square((own - own.mean()) / len(own)) for own in gains]
    return float(sum(own.sum() for own in squares) ** 2 / sum(own @ own for own in squares))


def _two_sided_p(z: float, cases: float) -> float:
    if cases == math.inf:
        return math.erfc(abs(z) / math.sqrt(2))
    from scipy.special import stdtr

    return 2 * float(stdtr(cases - 1, -abs(z)))
