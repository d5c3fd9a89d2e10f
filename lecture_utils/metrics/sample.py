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

    def independent_cases(self, rows: Flags) -> float:
        """How many equal, independent cases the marked rows are worth, by Kish's formula.

        It assumes the worst of a cluster: that its rows all say the same thing.
        """
        if self.weights is None and self.clusters is None:
            return float(np.count_nonzero(rows))
        sizes = rows * (1.0 if self.weights is None else self.weights)
        if self.clusters is not None:
            sizes = np.bincount(self.clusters, sizes)
        return float(np.nan_to_num(ratio(sizes.sum() ** 2, sizes @ sizes)))

    def of_rows(self, rows: Flags) -> "Sample":
        """The marked rows alone."""
        weights = None if self.weights is None else self.weights[rows]
        clusters = None
        if self.clusters is not None:
            _, clusters = np.unique(self.clusters[rows], return_inverse=True)
        return Sample(self.truth.compress(rows), self.scores.compress(rows), weights, clusters)

    def with_made_up_cases(self, scores: list[Any]) -> "Sample":
        """The rows, and then four typical cases with these scores: two positive, two negative."""
        truth = np.array([True, True, False, False])
        classes = [self.truth if is_positive else ~self.truth for is_positive in truth]
        lengths, clusters, weights = np.ones(4, dtype=np.intp), None, None
        if self.clusters is not None:  # A case is then a cluster with the usual number of rows.
            usual = [rows.sum() / (len(np.unique(self.clusters[rows])) or 1) for rows in classes]
            lengths = np.maximum(np.round(usual), 1).astype(np.intp)
            added = self.clusters.max() + 1 + np.arange(4)
            clusters = np.append(self.clusters, added.repeat(lengths))
        if self.weights is not None:
            own = [self.weights[rows] if rows.any() else self.weights for rows in classes]
            weights = np.append(self.weights, np.repeat([w @ w / w.sum() for w in own], lengths))
        return Sample(
            np.append(self.truth, truth.repeat(lengths)),
            np.append(self.scores, np.repeat(scores, lengths)),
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
