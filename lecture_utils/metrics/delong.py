"""DeLong's standard error for an AUC.

A case's *placement* is the share of the other class that it is ranked correctly against. The AUC is
the mean placement of the positives, and of the negatives too, so its variance follows from theirs.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture_utils.metrics.areas import share_outscored
from lecture_utils.metrics.cautions import warn
from lecture_utils.metrics.inputs import Flags
from lecture_utils.metrics.ranking import SortedScores


def placements(own: SortedScores, others: SortedScores) -> NDArray[np.float64]:
    """For negatives this is 1 minus the placement, which has the same variance."""
    starts = own.run_starts()
    rivals = others.above_and_at_or_above(own.scores[starts[:-1]])
    return share_outscored(*rivals, others.total).repeat(np.diff(starts))


def placements_by_row(truth: Flags, scores: NDArray[Any]) -> list[NDArray[np.float64]]:
    """The positives' placements and the negatives', in row order so that two models pair up."""
    classes = [scores.compress(rows) for rows in (truth, ~truth)]
    orders = [own.argsort() for own in classes]
    in_order = [SortedScores(own.take(order)) for own, order in zip(classes, orders, strict=True)]
    by_row = [np.empty(len(own)) for own in classes]
    for in_rows, order, own, others in zip(by_row, orders, in_order, in_order[::-1], strict=True):
        in_rows[order] = placements(own, others)
    return by_row


def standard_error(*classes: NDArray[np.float64]) -> float:
    """From the placements of each class."""
    if min(map(len, classes)) < 2:
        warn("A standard error needs at least two positives and two negatives, so it is NaN.")
        return math.nan
    return math.sqrt(sum(own.var(ddof=1) / len(own) for own in classes))
