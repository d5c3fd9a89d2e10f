"""Each metric as a function of a few totals, so that a resample needs no sorting.

A metric cannot tell some rows apart: to precision, one true positive is like any other. So each row
is put in a *cell* once, and the metric is computed from how much each cell holds.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture_utils.metrics.areas import area_from_counts
from lecture_utils.metrics.calibration import require_probabilities
from lecture_utils.metrics.confusion import flag
from lecture_utils.metrics.rates import Rates, ratio
from lecture_utils.metrics.sample import Sample
from lecture_utils.metrics.table import Metric

_MOST_STEPS = 500
# Where each class is cut when it has more steps than that. The bands are finest in the tails.
_BAND_EDGES = 1 / (1 + np.exp(np.linspace(-8, 8, 125)))


class Tally(NamedTuple):
    """Each row's cell, out of `size`, and the metric as a function of the cells' totals.

    With `losses`, cell 0 totals those and cell 1 totals the cases.
    """

    cells: NDArray[np.intp]
    size: int
    measure: Callable[[NDArray[Any]], Any]
    losses: NDArray[np.float64] | None = None


class Decision(NamedTuple):
    """Where scores become flags, and what a false alarm and a miss cost."""

    threshold: float | None = None
    costs: tuple[float, float] | None = None


def tally(sample: Sample, metric: Metric, decision: Decision) -> Tally:
    """Put each row in its cell."""
    if metric.input == "ranking":
        return _by_band(sample, metric)
    if metric.input == "probabilities":
        cells = np.zeros(len(sample.truth), dtype=np.intp)
        return Tally(cells, 2, lambda totals: ratio(*totals.T), _losses(sample, metric))

    def measure(totals: NDArray[Any]) -> Any:
        tn, fp, fn, tp = totals.T
        return rate_of(Rates(tp=tp, fp=fp, fn=fn, tn=tn), metric, decision)

    return Tally(2 * sample.truth + flag(sample.scores, decision.threshold), 4, measure)


def rate_of(counts: Rates, metric: Metric, decision: Decision) -> Any:
    """A metric of the four counts."""
    value = getattr(counts, metric.name)
    return value(*decision.costs or ()) if metric.input == "costs" else value


def _losses(sample: Sample, metric: Metric) -> NDArray[np.float64]:
    require_probabilities("The score", sample.scores.min(), sample.scores.max())
    error = np.abs(sample.truth - sample.scores.astype(np.float64, copy=False))
    if metric.name == "brier":
        return error**2
    # As in scikit-learn, being certain and wrong costs a great deal, but not infinitely much.
    return -np.log(np.maximum(1 - error, np.finfo(np.float64).eps))


def _by_band(sample: Sample, metric: Metric) -> Tally:
    """Cut the scores into bands, going down. Each has a cell for negatives and one for positives.

    The negatives between two positives' scores can share a band without changing an area. When that
    leaves too many, narrow bands treated as ties vary between resamples as the scores do.
    """
    tp, fp = sample.ranking.flagged
    has_positive = tp[1:] > tp[:-1]
    if np.count_nonzero(has_positive) <= _MOST_STEPS:
        ends = np.flatnonzero(has_positive | np.append(has_positive[1:], False))
    else:
        ends = np.union1d(*(own[1:].searchsorted(_BAND_EDGES * own[-1]) for own in (tp, fp)))
    edges = sample.ranking.distinct[::-1][ends][::-1]  # The lowest score in each band.
    band = len(edges) - edges.searchsorted(sample.scores, "right")

    def measure(totals: NDArray[Any]) -> Any:
        fp, tp = (totals[:, label::2].cumsum(axis=1) for label in (0, 1))
        return area_from_counts(metric.name, tp, fp)

    # The first two cells stay empty, so that the counts start at 0.
    return Tally(2 + 2 * band + sample.truth, 2 * len(edges) + 4, measure)
