"""Percentile bootstrap intervals for any metric, or for the gap between two models."""

from collections.abc import Callable, Hashable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_utils.metrics.areas import Steps
from lecture_utils.metrics.cautions import warn
from lecture_utils.metrics.confusion import flag
from lecture_utils.metrics.inputs import Flags, read_scores
from lecture_utils.metrics.interval import Interval, tail_probability
from lecture_utils.metrics.ranking import warn_of_hard_labels
from lecture_utils.metrics.rates import RATE_NAMES, Rates
from lecture_utils.metrics.resampling import Cells, resampled_counts

_AREA_NAMES = ("roc_auc", "average_precision")
_MAX_RESAMPLES = 10_000_000


class _Tabulated(NamedTuple):
    """Each row's cell, the number of cells, and the metric as a function of the cells' counts."""

    cells: Cells
    size: int
    measure: Callable[[NDArray[Any]], Any]


def bootstrap_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    metric: str = "roc_auc",
    threshold: float | None = None,
    resamples: int = 2000,
    seed: int = 0,
    *,
    pos_label: Hashable = None,
    level: float = 0.95,
    minus: ArrayLike | None = None,
) -> Interval:
    """Resample the rows with replacement, and keep the middle `level` of the metric's values.

    `metric` is "roc_auc", "average_precision", or a rate such as "recall" with a `threshold`.
    With a second model's scores as `minus`, the interval is for the paired difference.

    A resample on which the metric is undefined, because it lacks a class or flags nothing, is left
    out. If more than 1% are, a warning says how many.

    >>> bootstrap_interval([1, 0] * 50, [0.9, 0.8, 0.3, 0.1] * 25, "recall", threshold=0.5).estimate
    0.5
    """
    tail = tail_probability(level)
    if not (isinstance(resamples, Integral) and 1 <= resamples <= _MAX_RESAMPLES):
        raise ValueError(f"resamples must be a whole number from 1 to {_MAX_RESAMPLES:,}.")
    named = {"y_score": y_score} if minus is None else {"y_score": y_score, "minus": minus}
    truth, all_scores, _ = read_scores(y_true, pos_label, None, **named)
    models = [_tabulate(truth, scores, metric, threshold) for scores in all_scores]

    def statistic(counts: list[NDArray[Any]]) -> Any:
        first, *second = (model.measure(own) for model, own in zip(models, counts, strict=True))
        return first - second[0] if second else first

    estimate = float(statistic([np.bincount(m.cells, minlength=m.size) for m in models]))
    batches = resampled_counts([m.cells for m in models], [m.size for m in models], resamples, seed)
    values = np.concatenate([statistic(counts) for counts in batches])
    defined = values[~np.isnan(values)]
    if len(defined) < 0.99 * resamples:
        warn(
            f"{metric} is undefined in {resamples - len(defined):,} of {resamples:,} resamples, "
            "which lack a class or flag nothing. They are left out, so distrust this interval."
        )
    low, high = np.quantile(defined, [tail, 1 - tail]).tolist() if len(defined) else (np.nan,) * 2
    return Interval(estimate, low, high, level)


def _tabulate(
    truth: Flags, scores: NDArray[Any], metric: str, threshold: float | None
) -> _Tabulated:
    if metric in _AREA_NAMES:
        if threshold is not None:
            raise ValueError(f"{metric} covers every threshold, so leave threshold= out.")
        return _tabulate_area(truth, scores, metric)
    if metric not in RATE_NAMES:
        raise ValueError(f"metric={metric!r} is not one of {', '.join(_AREA_NAMES + RATE_NAMES)}.")
    if threshold is None:
        raise ValueError(f"{metric} depends on the threshold. Give one, as in threshold=0.5.")

    def measure(counts: NDArray[Any]) -> Any:
        tn, fp, fn, tp = counts.T
        return getattr(Rates(tp=tp, fp=fp, fn=fn, tn=tn), metric)

    return _Tabulated(2 * truth + flag(scores, threshold), 4, measure)


def _tabulate_area(truth: Flags, scores: NDArray[Any], metric: str) -> _Tabulated:
    """Going down the positives' distinct scores, each step has three cells.

    They are: the negatives just above it, the negatives tied with it, and its positives. One last
    cell holds the negatives below every step.
    """
    warn_of_hard_labels(scores)
    steps = np.unique(scores[truth])
    steps_above = len(steps) - steps.searchsorted(scores, side="right")
    on_a_step = len(steps) - steps.searchsorted(scores, side="left") > steps_above

    def measure(counts: NDArray[Any]) -> Any:
        just_above, tied, positives = (counts[..., start:-1:3] for start in range(3))
        fp = (just_above + tied).cumsum(axis=-1)
        negatives = fp[..., -1:].sum(axis=-1, keepdims=True) + counts[..., -1:]
        return getattr(Steps(positives.cumsum(axis=-1), fp - tied, fp, negatives), metric)

    return _Tabulated(3 * steps_above + on_a_step + truth, 3 * len(steps) + 1, measure)
