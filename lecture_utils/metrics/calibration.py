"""Put probabilities in bins, and compare what each bin promised with what happened."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture_utils.metrics.inputs import Flags


@dataclass(frozen=True, eq=False)
class CalibrationBins:
    """Each row's bin, and for each bin its cases, mean probability and share of positives."""

    of_row: NDArray[np.intp]
    cases: NDArray[np.intp]
    predicted: NDArray[np.float64]
    observed: NDArray[np.float64]

    @classmethod
    def of(cls, truth: Flags, probabilities: NDArray[Any], bins: int = 10) -> "CalibrationBins":
        """Bins of about equal counts, as scikit-learn's "quantile" strategy makes them."""
        edges = np.percentile(np.sort(probabilities), 100 * np.linspace(0, 1, bins + 1))
        of_row = edges[1:-1].searchsorted(probabilities)
        cases = np.bincount(of_row)
        of_row, cases = (np.cumsum(cases > 0) - 1)[of_row], cases[cases > 0]  # Ties empty a bin.
        return cls(of_row, cases, *(np.bincount(of_row, x) / cases for x in (probabilities, truth)))

    @property
    def mean_gap(self) -> float:
        """How far a case's bin is from its promise, on average. Also called the ECE."""
        return float(np.average(np.abs(self.observed - self.predicted), weights=self.cases))


def require_probabilities(name: str, low: float, high: float) -> None:
    """Refuse scores that run below 0 or above 1."""
    if low < 0 or high > 1:
        raise ValueError(f"{name} runs from {low:g} to {high:g}. We need probabilities.")
