"""Each metric as a function of a few totals, so that a resample needs no sorting.

A metric cannot tell some rows apart: to precision, one true positive is like any other. So each row
is put in a *cell* once, and the metric is computed from how much each cell holds.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture_utils.metrics.areas import Steps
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
        return _by_step(sample, metric)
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


def _by_step(sample: Sample, metric: Metric) -> Tally:
    """Going down the positives' distinct scores, each step has three cells.

    They are: the negatives just above it, the negatives tied with it, and its positives. One last
    cell holds the negatives below every step.
    """
    classes = [sample.ranking.positives, sample.ranking.negatives]
    steps = classes[0].scores[classes[0].run_starts()[:-1]]
    if len(steps) > _MOST_STEPS and len(classes[1].scores):
        # Narrow bands of scores, each treated as a tie, vary between resamples as the scores do.
        cuts = [own.scores[(_BAND_EDGES * len(own.scores)).astype(int)] for own in classes]
        edges = np.unique(np.concatenate(cuts))
        count, steps_above = len(edges) + 1, len(edges) - edges.searchsorted(sample.scores, "right")
        on_a_step: Any = 1
    else:
        count, steps_above = len(steps), len(steps) - steps.searchsorted(sample.scores, "right")
        on_a_step = len(steps) - steps.searchsorted(sample.scores, "left") > steps_above

    def measure(totals: NDArray[Any]) -> Any:
        just_above, tied, positives = (totals[..., start:-1:3] for start in range(3))
        fp = (just_above + tied).cumsum(axis=-1)
        negatives = fp[..., -1:].sum(axis=-1, keepdims=True) + totals[..., -1:]
        return getattr(Steps(positives.cumsum(axis=-1), fp - tied, fp, negatives), metric.name)

    return Tally(3 * steps_above + on_a_step + sample.truth, 3 * count + 1, measure)
