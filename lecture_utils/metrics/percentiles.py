"""Turn resampled values into an interval that holds its level.

Three of three positives found gives a recall of 1 in every resample, since no miss is there to be
drawn. So when cases are few we resample again with four made-up ones, a right and a wrong one of
each class, and span both intervals. Agresti and Coull's "plus four" does the same for a share.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from lecture_utils.metrics.areas import area
from lecture_utils.metrics.auc_interval import has_few_cases
from lecture_utils.metrics.confusion import flag
from lecture_utils.metrics.interval import ENOUGH_CASES, Interval, errors_each_way, tail_probability
from lecture_utils.metrics.resampling import Values, resample_function, resample_tallies
from lecture_utils.metrics.sample import Sample
from lecture_utils.metrics.table import Metric
from lecture_utils.metrics.tallies import Decision, tally

_A_HANDFUL = 7  # Of clusters.


@dataclass(frozen=True)
class Bootstrap:
    """How to resample. With a `function`, that is measured in place of the metric's formula."""

    decision: Decision
    level: float = 0.95
    resamples: int = 2000
    seed: int = 0
    is_cautious: bool = True
    function: Callable[..., float] | None = None

    def run(self, samples: list[Sample], metrics: Sequence[Metric]) -> list[tuple[Interval, int]]:
        """Each metric's interval, and in how many resamples it was undefined.

        Two samples are two models on the same rows, and give the first minus the second.
        """
        results = []
        for metric, estimate, values in zip(metrics, *self._values(samples, metrics), strict=True):
            ends = self._middle(values, samples[0])
            has_no_width = ends[1] - ends[0] < 1e-12
            if self.is_cautious and (has_no_width or self._are_few(samples, metric)):
                _, (more,) = self._values(self._padded(samples, metric), [metric])
                ends += [*self._middle(more, samples[0]), estimate]
            least, most = metric.bounds
            if len(samples) == 2:
                least, most = least - most, most - least
            ends = np.clip(ends, least, most).tolist()
            interval = Interval(
                float(estimate), float(np.min(ends)), float(np.max(ends)), self.level
            )
            results.append((interval, int(np.isnan(values).sum())))
        return results

    def _values(self, samples: list[Sample], metrics: Sequence[Metric]) -> tuple[Values, Values]:
        """Each metric's estimate, and a row of its resampled values."""
        if self.function:
            estimates, values = resample_function(samples, self.function, self.resamples, self.seed)
        else:
            pairs = [(sample, metric) for sample in samples for metric in metrics]
            tallies = [tally(*pair, self.decision) for pair in pairs]
            estimates, values = resample_tallies(samples[0], tallies, self.resamples, self.seed)
            for row, (sample, metric) in enumerate(pairs):
                if metric.input == "ranking" and sample.fewest_clusters:
                    # Many scores are tallied in bands, so centre the values on the exact area.
                    exact = area(sample.ranking, metric.name)
                    values[row] = np.clip(values[row] + exact - estimates[row], *metric.bounds)
                    estimates[row] = exact
        if len(samples) == 1:
            return estimates, values
        return np.subtract(*np.split(estimates, 2)), np.subtract(*np.split(values, 2))

    def _middle(self, values: Values, sample: Sample) -> list[float]:
        tail, defined = tail_probability(self.level), values[~np.isnan(values)]
        if not len(defined):
            return [np.nan] * 2
        if not self.is_cautious or sample.clusters is None:
            return np.quantile(defined, [tail, 1 - tail]).tolist()
        # Few clusters understate their own spread. This is Hesterberg's expanded percentile.
        clusters = max(sample.fewest_clusters, 2)
        reach = errors_each_way(self.level, clusters) * np.sqrt(clusters / (clusters - 1))
        tail = NormalDist().cdf(-reach)
        low, high = np.quantile(defined, [tail, 1 - tail])
        if clusters < _A_HANDFUL:
            # No resample is more extreme than one cluster alone, but the truth may well be.
            centre, margin = defined.mean(), reach * defined.std()
            low, high = min(low, centre - margin), max(high, centre + margin)
        return [low, high]

    def _are_few(self, samples: list[Sample], metric: Metric) -> bool:
        first = samples[0]
        if not metric.needs_threshold:
            cases = first.smaller_class
            return not cases or any(
                has_few_cases(area(s.ranking, "roc_auc"), cases) for s in samples
            )
        flags = [flag(sample.scores, self.decision.threshold) for sample in samples]
        # One model's evidence is in its four cells. For two, it is in the rows they disagree on.
        sides = [flags[0], ~flags[0]] if len(flags) == 1 else [np.greater(*flags), np.less(*flags)]
        cells = (side & rows for side in sides for rows in (first.truth, ~first.truth))
        return any(first.independent_cases(cell) < ENOUGH_CASES for cell in cells)

    def _padded(self, samples: list[Sample], metric: Metric) -> list[Sample]:
        """A second model gets the opposite scores, so each model wins one case of each class."""
        padded, copies = [], round(max(sample.rows_per_case for sample in samples))
        for sample, direction in zip(samples, (1, -1), strict=False):
            low, high = self._extremes(sample, metric)
            padded.append(sample.with_made_up_cases([low, high][::direction] * 2, copies))
        return padded

    def _extremes(self, sample: Sample, metric: Metric) -> Any:
        """A score that is as low as this model's go, and one that is as high."""
        low, high = sample.scores.min(), sample.scores.max()
        if metric.input == "probabilities":
            return min(low, 0.1), max(high, 0.9)
        if self.function and not metric.needs_threshold:
            return low, high  # The function may accept no scores outside their range.
        return np.array([-np.inf, np.inf], dtype=np.result_type(sample.scores, 0.5))
