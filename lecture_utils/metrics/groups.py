"""The same classifier, measured separately for each group of people."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lecture_utils.metrics.columns import aligned_columns, count_of
from lecture_utils.metrics.confusion import count_outcomes, flag
from lecture_utils.metrics.inputs import read_scores
from lecture_utils.metrics.interval import tail_probability

if TYPE_CHECKING:
    import pandas as pd

# An interval needs to know how many cases each rate is a share of.
_SHARE_OF = {
    "base_rate": "total",
    "flagged_share": "total",
    "accuracy": "total",
    "recall": "positives",
    "fnr": "positives",
    "fpr": "negatives",
    "precision": "flagged",
    "npv": "unflagged",
}


def rates_by_group(
    y_true: ArrayLike,
    y_score: ArrayLike,
    group: ArrayLike,
    threshold: float,
    *,
    pos_label: Hashable = None,
    level: float = 0.95,
) -> "pd.DataFrame":
    """Each group's rates at one threshold, with Wilson intervals.

    The rows are indexed by rate and group. `cases` is the rate's denominator.

    >>> table = rates_by_group([1, 1, 1, 0], [0.9, 0.2, 0.8, 0.7], ["a", "a", "b", "b"], 0.5)
    >>> table.loc["recall"].round(2)  # doctest: +NORMALIZE_WHITESPACE
           cases  estimate   low  high
    group
    a          2       0.5  0.09  0.91
    b          1       1.0  0.21  1.00
    """
    import pandas as pd
    from statsmodels.stats.proportion import proportion_confint

    truth, (scores,), _ = read_scores(y_true, pos_label, None, y_score=y_score)
    groups = aligned_columns(y_true=y_true, y_score=y_score, group=group)["group"]
    if pd.isna(groups).any():
        raise ValueError(f"group is missing in {count_of(pd.isna(groups))}. Give those a name.")
    flagged = flag(scores, threshold)
    members = pd.Series(truth).groupby(groups).indices
    counts = {name: count_outcomes(truth[rows], flagged[rows]) for name, rows in members.items()}
    table = pd.DataFrame(
        {"rate": rate, "group": name, "cases": getattr(own, whole), "estimate": getattr(own, rate)}
        for rate, whole in _SHARE_OF.items()
        for name, own in counts.items()
    ).set_index(["rate", "group"])
    cases = table["cases"].replace(0, np.nan)
    low, high = proportion_confint(
        table["estimate"] * cases, cases, alpha=2 * tail_probability(level), method="wilson"
    )
    # Rounding can leave an end a hair to either side of an estimate of 0 or 1.
    estimate = table["estimate"]
    return table.assign(low=np.clip(low, 0, estimate), high=np.clip(high, estimate, 1))
