"""One number for a whole curve: ROC AUC, partial AUC and average precision."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_utils.metrics.cautions import warn
from lecture_utils.metrics.ranking import Ranking, rank
from lecture_utils.metrics.rates import Rates, ratio


@dataclass(frozen=True)
class Steps:
    """The counts at each distinct score that a positive has, from the highest down.

    Recall rises only at those scores, so the areas need no others. The arrays may also have a row
    per bootstrap resample.
    """

    tp: NDArray[Any]
    fp_above: NDArray[Any]
    fp: NDArray[Any]
    negatives: Any

    @classmethod
    def of(cls, ranking: Ranking) -> "Steps":
        """Find the steps of a ranking that has at least one positive."""
        positives, negatives = ranking.positives, ranking.negatives
        starts = positives.run_starts()[:-1]
        fp_above, fp = negatives.above_and_at_or_above(positives.scores[starts])
        tp = positives.count_from(starts)
        return cls(tp[::-1], fp_above[::-1], fp[::-1], negatives.total)

    @property
    def roc_auc(self) -> Any:
        """The share of negatives that a positive outscores, on average. A tie counts half."""
        return self._mean_over_positives(share_outscored(self.fp_above, self.fp, self.negatives))

    @property
    def average_precision(self) -> Any:
        """The precision when the threshold sits at a positive's score, on average."""
        precision = Rates(tp=self.tp, fp=self.fp, fn=np.array(0), tn=np.array(0)).precision
        # A resample can leave a step empty. Its precision is then undefined, but has no weight.
        mean = self._mean_over_positives(np.where(self.tp > 0, precision, 0))
        return np.where(np.reshape(self.negatives, np.shape(mean)) > 0, mean, np.nan)

    def _mean_over_positives(self, values: NDArray[Any]) -> Any:
        positives_per_step = np.diff(self.tp, prepend=0)
        return ratio((positives_per_step * values).sum(axis=-1), positives_per_step.sum(axis=-1))


def share_outscored(above: NDArray[Any], at_or_above: NDArray[Any], total: Any) -> NDArray[Any]:
    """The share of a class that a score beats, counting a tie as half a win."""
    return 1 - ratio(above + at_or_above, 2 * total)


def roc_auc(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
) -> float:
    """The area under the ROC curve: the chance that a positive outscores a negative, ties half.

    >>> roc_auc([1, 0, 0, 1], [0.6, 0.2, 0.7, 0.7])
    0.625
    """
    return area(rank(y_true, y_score, pos_label=pos_label, weights=weights), "roc_auc")


def average_precision(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
) -> float:
    """The area under the precision-recall curve, drawn as steps with no interpolation.

    >>> average_precision([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6])
    0.75
    """
    return area(rank(y_true, y_score, pos_label=pos_label, weights=weights), "average_precision")


def partial_auc(
    y_true: ArrayLike,
    y_score: ArrayLike,
    max_fpr: float,
    standardize: bool = False,
    *,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
) -> float:
    """The area under the ROC curve from an FPR of 0 to `max_fpr`.

    With `standardize`, it is rescaled as McClish proposed, so that chance is 0.5 and perfect is 1.

    >>> partial_auc([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6], max_fpr=0.5)
    0.25
    """
    raw = partial_area(rank(y_true, y_score, pos_label=pos_label, weights=weights), max_fpr)
    chance, perfect = max_fpr**2 / 2, max_fpr
    return float((1 + (raw - chance) / (perfect - chance)) / 2) if standardize else raw


def area(ranking: Ranking, name: str) -> float:
    """The "roc_auc" or "average_precision" of scores that are already sorted."""
    return np.nan if lacks_a_class(ranking) else float(getattr(Steps.of(ranking), name))


def partial_area(ranking: Ranking, max_fpr: float) -> float:
    """The raw `partial_auc` of scores that are already sorted."""
    if not 0 < max_fpr <= 1:
        raise ValueError(f"max_fpr must be above 0 and at most 1, not {max_fpr}.")
    if lacks_a_class(ranking):
        return np.nan
    sweep = ranking.at_every_score()
    fpr, recall = sweep.fpr, sweep.recall
    inside = fpr.searchsorted(max_fpr)
    crossing = slice(inside - 1, inside + 1)
    recall_at_edge = np.interp(max_fpr, fpr[crossing], recall[crossing])
    heights, places = np.append(recall[:inside], recall_at_edge), np.append(fpr[:inside], max_fpr)
    return float(np.trapezoid(heights, places))


def lacks_a_class(ranking: Ranking) -> bool:
    """Whether there is nothing to tell apart. If so, it also warns."""
    if ranking.positives.total and ranking.negatives.total:
        return False
    absent = "negatives" if ranking.positives.total else "positives"
    warn(f"y_true has only one class (there are no {absent}), so the area is undefined: NaN.")
    return True
