"""Choose the thresholds at which a slider can rest.

They are round numbers, not the scores themselves. So a student can type one into Python and get the
same counts, the table stays small for any number of rows, and noise in a fit's last digits changes
nothing.
"""

import math
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from itertools import pairwise

import numpy as np

from lecture_utils.explorers.tables import Table
from lecture_utils.metrics.confusion import flag
from lecture_utils.metrics.ranking import Ranking
from lecture_utils.metrics.sweep import Sweep

_LARGEST_JUMP = 0.1  # Split a step that passes over more than this share of a class.
_MOST_SPLITS = 6  # Few enough that scores which differ only by noise stay together.
_TYPED_DIGITS = 6
_LONGEST_LABEL = 7


def round_step(at_least: float) -> Decimal:
    """The smallest of ..., 0.1, 0.2, 0.5, 1, 2, 5, ... that is large enough."""
    wanted = Decimal(f"{at_least:.6g}")
    steps = (Decimal(digit).scaleb(wanted.adjusted()) for digit in (1, 2, 5, 10))
    return next(step for step in steps if step >= wanted).normalize()


def multiples(step: Decimal, low: float, high: float) -> list[Decimal]:
    """The multiples of a step from one number to another."""
    first, last = math.ceil(_exact(low) / step), math.floor(_exact(high) / step)
    return [step * i for i in range(first, last + 1)]


def axis(low: float, high: float, most_ticks: int = 6) -> Table:
    """A scale with round ticks."""
    ticks = multiples(round_step((high - low) / most_ticks), low, high)
    labels = [(float(tick), _short(tick.normalize())) for tick in ticks]
    crowded = any(len(text) > _LONGEST_LABEL for _, text in labels)
    return {"low": low, "high": high, "ticks": labels[1::2] if crowded else labels}


def counts_at(ranking: Ranking, thresholds: list[Decimal]) -> Sweep:
    """The four counts at each of these round numbers."""
    return ranking.at(np.array(thresholds, dtype=float))


@dataclass(frozen=True)
class Stops:
    """Ascending thresholds. The first flags every row, and the last flags none."""

    grid: list[Decimal]
    values: list[Decimal]
    start: int
    whole_scores: bool

    @classmethod
    def over(cls, ranking: Ranking, start: float | None = None, steps: int = 100) -> "Stops":
        """An even grid, finer where scores crowd, that includes `start`."""
        opening = None if start is None else shortest_equivalent(ranking, start)
        low, high = ranking.score_range
        if opening is not None:
            low, high = min(low, float(opening)), max(high, float(opening))
        width = high - low or abs(high) or 1
        if low >= 0 and high <= 1 and width > 0.4:  # Probabilities read best in hundredths.
            low, high, width = 0, math.ceil(round(10 * high, 6)) / 10, 1
        step = round_step(width / steps)
        whole_scores = _are_whole(ranking) and high - low > 1
        step = max(step, Decimal(1)) if whole_scores else step

        first, last = math.floor(_exact(low) / step), math.ceil(_exact(high) / step)
        grid = [step * i for i in range(first, last + 1)]
        if len(grid) == 1 or counts_at(ranking, grid[-1:]).flagged[0]:
            grid.append(grid[-1] + step)

        opening = _usual_start(ranking, grid) if opening is None else opening
        values = sorted({*grid, *_finer(ranking, grid), opening})
        return cls(grid, values, values.index(opening), whole_scores and step == 1)

    @property
    def text(self) -> list[str]:
        """Each threshold, written out in full."""
        on_grid = {value: value for value in self.grid}  # 0.50 has the grid's digits, unlike 0.5
        return [f"{on_grid.get(value, value.normalize()):f}" for value in self.values]

    @property
    def slider(self) -> Table:
        """What the page needs for the slider."""
        return {"text": self.text, "start": self.start}

    @property
    def axis(self) -> Table:
        """The scale of scores."""
        low, high = float(self.grid[0]), float(self.grid[-1])
        if self.whole_scores and len(self.grid) <= 12:  # A label under the middle of each bar.
            ticks = [[float(score) + 0.5, f"{score:f}"] for score in self.grid[:-1]]
            return {"low": low, "high": high, "ticks": ticks}
        return axis(low, high)


def shortest_equivalent(ranking: Ranking, threshold: float) -> Decimal:
    """A typed threshold as it is, and a computed one cut to few digits that flag the same rows."""
    flag(np.empty(0), threshold)  # It raises the course's errors for a threshold that is no number.
    if math.isinf(threshold):
        raise ValueError(f"An explorer needs a finite threshold, not {threshold}.")
    exact = _exact(threshold)
    if len(exact.normalize().as_tuple().digits) <= _TYPED_DIGITS:
        return exact
    return shortest_cut(ranking, threshold)


def shortest_cut(ranking: Ranking, threshold: float) -> Decimal:
    """The threshold rounded down to three digits, or as many more as keep the same rows flagged."""
    cuts = [Context(digits, ROUND_FLOOR).plus(_exact(threshold)) for digits in range(3, 18)]
    flagged = counts_at(ranking, cuts).flagged
    return cuts[np.argmax(flagged == flagged[-1])]


def _short(number: Decimal) -> str:
    in_full = f"{number:,f}"
    return in_full if len(in_full) <= _LONGEST_LABEL else min(in_full, f"{number:e}", key=len)


def _exact(number: float) -> Decimal:
    """The number as Python prints it, so that 0.1 is a tenth."""
    return Decimal(repr(float(number)))


def _are_whole(ranking: Ranking) -> bool:
    # The first few scores nearly always settle it, and save a pass over the rest.
    parts = (ranking.distinct[:100], ranking.distinct)
    return all(np.array_equal(part, part.round()) for part in parts)


def _usual_start(ranking: Ranking, grid: list[Decimal]) -> Decimal:
    """0.5 for probabilities, 0 for scores of both signs, or else about the median."""
    usual = Decimal("0.5" if ranking.are_probabilities else 0)
    if grid[0] < usual < grid[-1]:
        return usual
    return grid[np.abs(counts_at(ranking, grid).flagged_share - 0.5).argmin()]


def _finer(ranking: Ranking, grid: list[Decimal]) -> list[Decimal]:
    """Extra thresholds inside crowded steps, where they give counts that no rounder one does."""
    seen = set(counts_at(ranking, grid).flagged)
    extra, runs = [], [grid]
    for _ in range(_MOST_SPLITS):
        runs = [_tenths(*step) for run in runs for step in _crowded_steps(ranking, run)]
        for run in runs:
            for value, flagged in zip(run, counts_at(ranking, run).flagged, strict=True):
                if flagged not in seen:
                    seen.add(flagged)
                    extra.append(value)
    return extra


def _crowded_steps(ranking: Ranking, run: list[Decimal]) -> list[tuple[Decimal, Decimal]]:
    sweep = counts_at(ranking, run)
    jumps = np.fmax(-np.diff(sweep.recall), -np.diff(sweep.fpr))
    return [step for step, jump in zip(pairwise(run), jumps, strict=True) if jump > _LARGEST_JUMP]


def _tenths(low: Decimal, high: Decimal) -> list[Decimal]:
    return [low + (high - low) * i / 10 for i in range(11)]
