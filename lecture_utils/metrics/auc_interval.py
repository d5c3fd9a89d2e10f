"""An interval for one AUC."""

import math
import sys
from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from lecture_utils.metrics.areas import area
from lecture_utils.metrics.delong import placements, standard_error
from lecture_utils.metrics.interval import (
    ENOUGH_CASES,
    Interval,
    errors_each_way,
    require_method,
    wilson,
)
from lecture_utils.metrics.ranking import Ranking, rank

# These two were chosen by simulation. benchmarks/coverage.py shows that they hold.
_PAIRS_PER_CASE = 1.5  # How many independent pairs each case of the smaller class is worth.
_LARGE_CLASS = 200


def auc_interval(
    y_true: ArrayLike,
    y_score: ArrayLike,
    level: float = 0.95,
    *,
    pos_label: Hashable = None,
    method: str = "auto",
) -> Interval:
    """The ROC AUC, with an interval that holds its level even when cases are few.

    With plenty of cases this is DeLong's interval. `method="delong"` gives his in every case, as
    R's pROC does. That is too narrow with a small class or an AUC near 1:

    >>> auc_interval([0, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6], method="delong")
    1.000 (95% interval 1.000 to 1.000)
    >>> auc_interval([0, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6])
    1.000 (95% interval 0.439 to 1.000)
    """
    require_method(method, "auto", "delong")
    return interval_of(rank(y_true, y_score, pos_label=pos_label), level, method)


def interval_of(ranking: Ranking, level: float = 0.95, method: str = "auto") -> Interval:
    """The `auc_interval` of scores that are already sorted."""
    auc, reach = area(ranking, "roc_auc"), errors_each_way(level)
    if math.isnan(auc):
        return Interval(auc, auc, auc, level)
    error = standard_error(placements(ranking))
    margin, smaller_class = reach * error, min(ranking.positives, ranking.negatives)
    ends = [auc - margin, auc + margin]
    if method == "auto" and (error == 0 or has_few_cases(auc, smaller_class)):
        # So few cases may all happen to be easy ones, and then their spread misleads. Wilson's
        # interval needs no spread, only the AUC and a number of cases.
        # Until a whole case is misplaced, new ones could fail outright, and each is worth one pair.
        pairs = np.interp(_misplaced(auc, smaller_class), [0, 1], [1, _PAIRS_PER_CASE])
        as_a_share = wilson(auc, pairs * smaller_class, level)
        ends = [*as_a_share, *_on_log_odds_scale(auc, margin)]
        if _misplaced(auc, smaller_class) < 2:  # One bad case may be much rarer than it looks.
            ends.append(auc + level * (round(auc) - auc))
        if smallest_p(ranking.positives, ranking.negatives) > 1 - level:
            ends.append(0.5)  # Not even a perfect ranking of so few could rule out chance.
    elif method == "auto" and _misplaced(auc, smaller_class) < ENOUGH_CASES:
        # The width is about right, but near 1 the truth has more room below than above.
        below, above = _on_log_odds_scale(auc, margin)
        ends = [above - 2 * margin, above] if auc > 0.5 else [below, below + 2 * margin]
    low, high = np.clip([np.min(ends), np.max(ends)], 0, 1).tolist()
    return Interval(auc, low, high, level)


def has_few_cases(auc: float, smaller_class: float) -> bool:
    """Whether the spread of these cases is a poor guide to the spread of new ones."""
    return _misplaced(auc, smaller_class) < (ENOUGH_CASES if smaller_class < _LARGE_CLASS else 2)


def smallest_p(positives: int, negatives: int) -> float:
    """The chance that shuffled labels come out perfectly ranked, one way or the other."""
    ways = math.lgamma(positives + negatives + 1)
    ways -= math.lgamma(positives + 1) + math.lgamma(negatives + 1)
    if ways > -math.log(sys.float_info.min):
        return sys.float_info.min
    return 2 / math.comb(positives + negatives, positives)


def _misplaced(auc: float, smaller_class: float) -> float:
    """The ranking's mistakes, counted as whole cases of the smaller class."""
    return smaller_class * min(auc, 1 - auc)


def _on_log_odds_scale(auc: float, margin: float) -> tuple[float, float]:
    """An interval that is symmetric in the log odds of the AUC, and so stays between 0 and 1."""
    if auc in (0, 1):
        return auc - margin, auc + margin
    factor = math.exp(margin / (auc * (1 - auc)))
    return auc / (auc + (1 - auc) * factor), auc / (auc + (1 - auc) / factor)
