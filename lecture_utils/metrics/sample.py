"""Checked rows, with the weights and clusters that say how much evidence they are."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_utils.metrics.columns import aligned_columns, codes_of
from lecture_utils.metrics.inputs import Flags, Weights, read_scores
from lecture_utils.metrics.ranking import Ranking
from lecture_utils.metrics.rates import ratio


@dataclass(frozen=True, eq=False)
class Sample:
    """One model's rows. Each row's cluster is a number from 0, and clusters are independent."""

    truth: Flags
    scores: NDArray[Any]
    weights: Weights = None
    clusters: NDArray[np.intp] | None = None

    @cached_property
    def ranking(self) -> Ranking:
        """The scores, sorted within each class."""
        return Ranking.of(self.truth, self.scores, self.weights)

    @cached_property
    def smaller_class(self) -> float:
        """The `independent_cases` of the class that has fewer."""
        return min(self.independent_cases(self.truth), self.independent_cases(~self.truth))

    @cached_property
    def fewest_clusters(self) -> float:
        """How many equal clusters, or rows if there are none, the rarer class is spread over."""
        return min(self._equal_units(rows, self.clusters) for rows in (self.truth, ~self.truth))

    @cached_property
    def rows_per_case(self) -> float:
        """How many rows it takes to tell us as much as one independent case: the design effect.

        It is 1 if a cluster's scores are no more alike than others of their class, and a cluster's
        size if they are copies.
        """
        if self.clusters is None:
            return 1.0
        effects = [1.0]
        for rows in filter(np.any, (self.truth, ~self.truth)):
            scores = self.scores[rows].astype(np.float64)
            # With no spread to go by, assume the worst.
            errors = scores - scores.mean() if np.ptp(scores) else np.ones(len(scores))
            together = np.bincount(self.clusters[rows], errors)
            effects.append(together @ together / (errors @ errors))
        return float(max(effects))

    def independent_cases(self, rows: Flags) -> float:
        """How many independent cases of equal weight the marked rows are worth."""
        cases = self._equal_units(rows, None)
        if self.clusters is None:
            return cases
        return max(cases / self.rows_per_case, self._equal_units(rows, self.clusters))

    def _equal_units(self, rows: Flags, clusters: NDArray[np.intp] | None) -> float:
        """Kish's formula: a few heavy units among light ones count for little more than those."""
        if self.weights is None and clusters is None:
            return float(np.count_nonzero(rows))
        sizes: Any = rows * (1.0 if self.weights is None else self.weights)
        if clusters is not None:
            sizes = np.bincount(clusters, sizes)
        return float(np.nan_to_num(ratio(sizes.sum() ** 2, sizes @ sizes)))

    def of_rows(self, rows: Flags) -> "Sample":
        """The marked rows alone."""
        weights = None if self.weights is None else self.weights[rows]
        clusters = None
        if self.clusters is not None:
            _, clusters = np.unique(self.clusters[rows], return_inverse=True)
        return Sample(self.truth.compress(rows), self.scores.compress(rows), weights, clusters)

    def with_made_up_cases(self, scores: list[Any], copies: int) -> "Sample":
        """The rows, and then two positive and two negative cases, each of `copies` rows."""
        truth = np.array([True, True, False, False])
        clusters, weights = None, None
        if self.clusters is not None:
            added = self.clusters.max() + 1 + np.arange(4)
            clusters = np.append(self.clusters, added.repeat(copies))
        if self.weights is not None:
            # An unseen case may be heavy, even if those seen in its class are light.
            own = [self.weights[rows] for rows in (self.truth, ~self.truth) if rows.any()]
            heavy = max(w @ w / w.sum() for w in own)
            weights = np.append(self.weights, np.full(4 * copies, heavy))
        return Sample(
            np.append(self.truth, truth.repeat(copies)),
            np.append(self.scores, np.repeat(scores, copies)),
            weights,
            clusters,
        )


def read_samples(
    y_true: ArrayLike,
    scores: dict[str, ArrayLike],
    pos_label: Hashable,
    weights: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> list[Sample]:
    """Check the input, and give a sample for each model. Rows of weight 0 are left out."""
    truth, columns, row_weights = read_scores(y_true, pos_label, weights, **scores)
    kept = slice(None) if row_weights is None else row_weights > 0
    clusters = None
    if cluster is not None:
        named = aligned_columns(y_true=y_true, **scores, weights=weights, cluster=cluster)
        clusters, names = codes_of(named["cluster"][kept], "cluster")
        if len(names) < 2:
            raise ValueError("Every row is in the same cluster. An interval needs at least two.")
    if row_weights is not None:
        row_weights = row_weights[kept]
        if row_weights.min() == row_weights.max():
            row_weights = None
    return [Sample(truth[kept], own[kept], row_weights, clusters) for own in columns]
