"""The idea under every curve and area: sort each class's scores once, then count by position.

In a sorted list, the scores at or above a threshold are a tail, and a binary search finds where the
tail starts. Sorting values is also several times faster than sorting rows.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_utils.metrics.cautions import warn
from lecture_utils.metrics.columns import as_precise_as
from lecture_utils.metrics.inputs import Flags, Weights, read_scores
from lecture_utils.metrics.sweep import Sweep

# A block of neighbouring scores has only a short stretch to search, which fits in the CPU's cache.
_BLOCK = 16_384


@dataclass(frozen=True)
class SortedScores:
    """The scores of one class in ascending order and, if weighted, the weight from each one on."""

    scores: NDArray[Any]
    tail_weights: Weights = None

    @classmethod
    def of(cls, scores: NDArray[Any], rows: Flags, weights: Weights) -> "SortedScores":
        """Sort the scores of the rows marked."""
        if weights is None:
            own = scores.compress(rows)
            own.sort()
            return cls(own)
        kept = np.flatnonzero(rows & (weights > 0))
        in_order = kept[scores[kept].argsort()]
        return cls(scores[in_order], np.append(weights[in_order[::-1]].cumsum()[::-1], 0))

    @property
    def total(self) -> Any:
        """How many cases the class has."""
        return self.count_from(0)

    def count_from(self, positions: Any) -> Any:
        """How many cases lie at each position or later."""
        if self.tail_weights is None:
            return len(self.scores) - positions
        return self.tail_weights[positions]

    def at_or_above(self, thresholds: ArrayLike) -> NDArray[Any]:
        """How many cases each threshold flags."""
        return self.count_from(self.scores.searchsorted(thresholds))

    def above_and_at_or_above(self, scores: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """How many cases beat each of some ascending scores, and how many beat it or tie."""
        above, at_or_above = np.zeros((2, len(scores)), dtype=np.result_type(self.total))
        if not len(self.scores):
            return above, at_or_above
        for start in range(0, len(scores), _BLOCK):
            block = slice(start, start + _BLOCK)
            own = scores[block]
            first, last = self.scores.searchsorted(own[[0, -1]])
            positions = first + self.scores[first:last].searchsorted(own)
            at_or_above[block] = self.count_from(positions)
            # Only a tie needs a second search.
            tied = np.flatnonzero(self.scores.take(positions, mode="clip") == own)
            positions[tied] = self.scores.searchsorted(own[tied], side="right")
            above[block] = self.count_from(positions)
        return above, at_or_above

    def run_starts(self) -> NDArray[np.intp]:
        """Where each distinct score first appears, and then where the list ends."""
        starts = np.ones(len(self.scores) + 1, dtype=bool)
        np.not_equal(self.scores[1:], self.scores[:-1], out=starts[1:-1])
        return np.flatnonzero(starts)

    def tally(self) -> tuple[NDArray[np.float64], NDArray[Any]]:
        """Each distinct score and then infinity, with how many cases each would flag."""
        starts = self.run_starts()
        thresholds = np.full(len(starts), np.inf)
        all_differ = len(starts) > len(self.scores)
        thresholds[:-1] = self.scores if all_differ else self.scores[starts[:-1]]
        return thresholds, self.count_from(starts)


@dataclass(frozen=True)
class Ranking:
    """A classifier's scores, sorted within each true class."""

    positives: SortedScores
    negatives: SortedScores

    @classmethod
    def of(cls, truth: Flags, scores: NDArray[Any], weights: Weights = None) -> "Ranking":
        """Sort checked rows."""
        return cls(*(SortedScores.of(scores, rows, weights) for rows in (truth, ~truth)))

    @property
    def score_range(self) -> tuple[float, float]:
        """The lowest score and the highest."""
        classes = [c.scores for c in (self.positives, self.negatives) if len(c.scores)]
        return float(min(s[0] for s in classes)), float(max(s[-1] for s in classes))

    @property
    def are_probabilities(self) -> bool:
        """Whether every score is from 0 to 1."""
        low, high = self.score_range
        return low >= 0 and high <= 1

    def at(self, thresholds: ArrayLike) -> Sweep:
        """The four counts at thresholds of your choice, as `scores >= threshold` gives them."""
        rounded = as_precise_as(self.positives.scores, thresholds)
        tp, fp = self.positives.at_or_above(rounded), self.negatives.at_or_above(rounded)
        return self._sweep(np.asarray(thresholds), tp, fp)

    def at_every_score(self) -> Sweep:
        """The four counts at infinity, which flags nothing, then at each score going down."""
        if self.positives.scores.dtype.kind != "f" and max(map(abs, self.score_range)) >= 2**53:
            raise ValueError(
                "Whole-number scores this large would merge as thresholds, which are floats. "
                "Subtract the lowest score from them all first."
            )
        # Start from the negatives' scores, and slot in those that only a positive has.
        thresholds, fp = self.negatives.tally()
        scores, tp = self.positives.tally()
        slots = thresholds.searchsorted(scores)
        new = thresholds[slots] != scores
        thresholds = np.insert(thresholds, slots[new], scores[new])
        fp = np.insert(fp, slots[new], fp[slots[new]])
        # TP changes only at a positive's score, so each count repeats until the next of those.
        places = slots + new.cumsum() - new
        tp = tp.repeat(np.diff(places, prepend=-1))
        return self._sweep(thresholds[::-1], tp[::-1], fp[::-1])

    def _sweep(self, thresholds: NDArray[Any], tp: NDArray[Any], fp: NDArray[Any]) -> Sweep:
        fn, tn = self.positives.total - tp, self.negatives.total - fp
        return Sweep(tp=tp, fp=fp, fn=fn, tn=tn, thresholds=thresholds)


def rank(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
) -> Ranking:
    """Check the input to a curve or an area, and sort it. A row of weight 0 is left out."""
    truth, (scores,), row_weights = read_scores(y_true, pos_label, weights, y_score=y_score)
    warn_of_hard_labels(scores)
    return Ranking.of(truth, scores, row_weights)


def threshold_sweep(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
) -> Sweep:
    """Every count and rate at every threshold that makes a difference.

    >>> sweep = threshold_sweep([1, 0, 0, 1], [0.6, 0.2, 0.7, 0.7])
    >>> sweep.thresholds
    array([inf, 0.7, 0.6, 0.2])
    >>> sweep.recall
    array([0. , 0.5, 1. , 1. ])
    """
    return rank(y_true, y_score, pos_label=pos_label, weights=weights).at_every_score()


def warn_of_hard_labels(scores: NDArray[Any]) -> None:
    """The output of `predict` has thrown the ranking away, which is seldom what was meant."""
    # The first few scores nearly always settle it, and save a pass over the rest.
    if all(((part == 0) | (part == 1)).all() for part in (scores[:100], scores)):
        warn(
            "The scores are only 0 and 1, so they look like predicted labels and give a curve with "
            "a single corner. Did you mean model.predict_proba(X)[:, 1]?"
        )
