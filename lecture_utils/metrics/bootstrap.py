"""Bootstrap intervals for any metric, or for the gap between two models."""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_utils.metrics.cautions import warn
from lecture_utils.metrics.confusion import flag
from lecture_utils.metrics.interval import Interval, require_method, tail_probability
from lecture_utils.metrics.percentiles import Bootstrap
from lecture_utils.metrics.ranking import warn_of_hard_labels
from lecture_utils.metrics.sample import read_samples
from lecture_utils.metrics.table import Metric, find_metric
from lecture_utils.metrics.tallies import Decision

_MAX_RESAMPLES = 10_000_000


def bootstrap_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    metric: str | Callable[..., float] = "roc_auc",
    threshold: float | None = None,
    resamples: int = 2000,
    seed: int = 0,
    *,
    pos_label: Hashable = None,
    level: float = 0.95,
    minus: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    fp_cost: float | None = None,
    fn_cost: float | None = None,
    method: str = "auto",
) -> Interval:
    """Resample the rows with replacement, and keep the middle `level` of the metric's values.

    `metric` is a name such as "roc_auc" or "brier". A rate such as "recall" needs a `threshold`,
    and "expected_cost" also needs `fp_cost` and `fn_cost`. It may also be a function of
    (truth, scores), which gets the truth as 0 and 1, and gets flags if there is a threshold.

    With a second model's scores as `minus`, the interval is for the paired difference. `cluster`
    names each row's patient or user, and whole clusters are then resampled. A row keeps its weight
    whenever it is drawn, as survey weights need.

    A resample holds only the kinds of case that were seen, so with few cases the interval is
    widened to allow for others. `method="percentile"` leaves that out:

    >>> truth, score = [1] * 3 + [0] * 7, [0.9] * 3 + [0.1] * 7
    >>> bootstrap_interval(truth, score, "accuracy", 0.5, method="percentile")
    1.000 (95% interval 1.000 to 1.000)
    >>> bootstrap_interval(truth, score, "accuracy", 0.5)
    1.000 (95% interval 0.643 to 1.000)
    """
    fewest_resamples = round(1 / tail_probability(level))
    require_method(method, "auto", "percentile")
    if not (isinstance(resamples, Integral) and 1 <= resamples <= _MAX_RESAMPLES):
        raise ValueError(f"resamples must be a whole number from 1 to {_MAX_RESAMPLES:,}.")
    if method == "auto" and resamples < fewest_resamples:
        raise ValueError(
            f"A {100 * level:g}% interval needs at least {fewest_resamples:,} resamples, so that "
            f"one can fall beyond each end, not {resamples:,}."
        )
    named = {"y_score": y_score} if minus is None else {"y_score": y_score, "minus": minus}
    samples = read_samples(y_true, named, pos_label, weights, cluster)
    chosen = _described(metric, threshold) if callable(metric) else find_metric(metric)
    decision = _decision(chosen, threshold, fp_cost, fn_cost)
    bootstrap = Bootstrap(decision, level, resamples, seed, is_cautious=method == "auto")
    if callable(metric):
        function = _of_rows(metric, threshold, is_weighted=samples[0].weights is not None)
        bootstrap = replace(bootstrap, function=function)
    elif chosen.input == "ranking":
        for sample in samples:
            warn_of_hard_labels(sample.scores)
    ((interval, undefined),) = bootstrap.run(samples, [chosen])
    if undefined > 0.01 * resamples:
        warn(
            f"{chosen.name} is undefined in {undefined:,} of {resamples:,} resamples, "
            "which lack a class or flag nothing. They are left out, so distrust this interval."
        )
    return interval


def _described(function: Callable[..., float], threshold: float | None) -> Metric:
    name = getattr(function, "__name__", "The function")
    bounds = -np.inf, np.inf
    return Metric(
        name, name, "ranking" if threshold is None else "counts", "neither", bounds=bounds
    )


def _decision(
    metric: Metric, threshold: float | None, fp_cost: float | None, fn_cost: float | None
) -> Decision:
    if metric.needs_threshold and threshold is None:
        raise ValueError(f"{metric.name} depends on the threshold. Give one, as in threshold=0.5.")
    if not metric.needs_threshold and threshold is not None:
        raise ValueError(f"{metric.name} judges the scores themselves, so leave threshold= out.")
    if metric.input != "costs":
        if (fp_cost, fn_cost) != (None, None):
            raise ValueError(f'{metric.name} takes no costs. Did you mean "expected_cost"?')
        return Decision(threshold)
    if fp_cost is None or fn_cost is None:
        raise ValueError(f"{metric.name} needs both costs, as in fp_cost=1, fn_cost=5.")
    return Decision(threshold, (fp_cost, fn_cost))


def _of_rows(
    function: Callable[..., float], threshold: float | None, is_weighted: bool
) -> Callable[..., float]:
    """The user's function, as one of (truth, scores, weights)."""
    keywords = []
    if is_weighted:
        taken = inspect.signature(function).parameters
        # cohen_kappa_score takes both, and means something else by weights.
        keywords = [name for name in ("sample_weight", "weights") if name in taken][:1]
        if not keywords:
            raise TypeError("With weights, the function must take weights= or sample_weight=.")

    def of_rows(truth: NDArray[Any], scores: NDArray[Any], weights: Any) -> float:
        given = scores if threshold is None else flag(scores, threshold).astype(np.int64)
        value = function(truth, given, **dict.fromkeys(keywords, weights))
        if np.ndim(value) or value is None:
            raise TypeError(f"The function must return one number, not {value!r}.")
        return float(value)

    return of_rows
