"""Draw bootstrap resamples.

A resample says how many times each *unit* was drawn. A unit is a row, or a whole cluster. Those
counts, times a table of what each unit adds to each cell, give the totals that a metric needs.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture_utils.metrics.sample import Sample
from lecture_utils.metrics.tallies import Tally

Values = NDArray[np.float64]

_BATCH_SIZE = 200_000  # Numbers drawn at a time. It bounds memory, and stays in the CPU's cache.
_ROW_DRAWS_PER_KIND = 16  # Roughly what one cell of a multinomial costs.
_MOST_UNITS = 10_000
_BUNDLES = 2000
_DRAWS_WORTH_A_PROGRESS_BAR = 100_000_000  # A few seconds.


def resample_tallies(
    sample: Sample, tallies: list[Tally], resamples: int, seed: int
) -> tuple[Values, Values]:
    """Each tally's metric on the rows themselves, and on every resample. They share each draw."""
    rng = np.random.default_rng(seed)
    units, count = _units(sample)
    weights, rows_per_kind = sample.weights, None
    if kinds := _few_kinds(sample, tallies):
        # Rows that share every cell are alike, so we need only draw how many there are of each.
        cells, rows_per_kind = kinds
        tallies = [one._replace(cells=own) for one, own in zip(tallies, cells, strict=True)]
        units, count = np.arange(len(rows_per_kind)), len(rows_per_kind)
    elif count > _MOST_UNITS:
        # Random bundles of independent units are independent too, and far fewer to draw.
        units, count = rng.integers(_BUNDLES, size=count)[units], _BUNDLES
    tables = [_table(one, units, count, weights) for one in tallies]

    def measure(times: NDArray[Any]) -> Values:
        times = times.astype(np.float64)
        return np.array([one.measure(times @ t) for one, t in zip(tallies, tables, strict=True)])

    once_each = np.ones(count) if rows_per_kind is None else rows_per_kind
    draws = _times_drawn(rng, count, resamples, count, rows_per_kind)
    return measure(once_each[np.newaxis])[:, 0], np.hstack([measure(times) for times in draws])


def resample_function(
    samples: list[Sample], function: Callable[..., float], resamples: int, seed: int
) -> tuple[Values, Values]:
    """The same for a function of (truth, scores, weights), which must be given the rows."""
    truth, weights = samples[0].truth.astype(np.int64), samples[0].weights
    units, count = _units(samples[0])
    everyone = np.arange(len(truth))

    def measure(rows: NDArray[np.intp]) -> list[float]:
        if truth[rows].all() or not truth[rows].any():
            return [np.nan] * len(samples)
        own_weights = None if weights is None else weights[rows]
        return [function(truth[rows], one.scores[rows], own_weights) for one in samples]

    draws = _times_drawn(np.random.default_rng(seed), count, resamples, 10 * len(truth))
    values = [measure(everyone.repeat(times[units])) for batch in draws for times in batch]
    return np.array(measure(everyone)), np.transpose(values)


def _units(sample: Sample) -> tuple[NDArray[np.intp], int]:
    """Each row's unit, and how many units there are."""
    units = np.arange(len(sample.truth)) if sample.clusters is None else sample.clusters
    return units, int(units.max()) + 1


def _few_kinds(sample: Sample, tallies: list[Tally]) -> tuple[Any, NDArray[np.intp]] | None:
    """The cells of each kind of row and how many rows it has, if the kinds are few."""
    rows, sizes = len(sample.truth), [one.size for one in tallies]
    are_plain = sample.weights is None and sample.clusters is None
    if not are_plain or any(one.losses is not None for one in tallies):
        return None
    if np.prod(sizes, dtype=float) > _BATCH_SIZE:
        return None
    counts = np.bincount(np.ravel_multi_index([one.cells for one in tallies], sizes))
    kinds = np.flatnonzero(counts)
    if len(kinds) * _ROW_DRAWS_PER_KIND >= rows or len(kinds) > _BUNDLES:
        return None
    return np.unravel_index(kinds, sizes), counts[kinds]


def _table(tally: Tally, units: NDArray[np.intp], count: int, weights: Values | None) -> Any:
    """A row per unit and a column per cell."""
    if tally.losses is not None:
        losses = tally.losses if weights is None else tally.losses * weights
        return np.column_stack([np.bincount(units, own, count) for own in (losses, weights)])
    if len(units) > _MOST_UNITS or tally.size == 4:
        totals = np.bincount(units * tally.size + tally.cells, weights, count * tally.size)
        return totals.reshape(count, tally.size).astype(np.float64)
    from scipy.sparse import csr_array  # With so few rows, nearly every entry is 0.

    amounts = np.ones(len(units)) if weights is None else weights
    return csr_array((amounts, (units, tally.cells)), shape=(count, tally.size))


def _times_drawn(
    rng: np.random.Generator,
    count: int,
    resamples: int,
    work_each: int,
    rows_per_kind: NDArray[np.intp] | None = None,
) -> Iterator[NDArray[Any]]:
    """Batches with a row per resample and a column per unit."""
    for batch in _batches(resamples, count, work_each):
        if rows_per_kind is not None:
            rows = rows_per_kind.sum()
            yield rng.multinomial(rows, rows_per_kind / rows, size=batch)
        else:
            drawn = rng.integers(count, size=(batch, count))
            drawn += count * np.arange(batch)[:, np.newaxis]  # Each resample counts separately.
            yield np.bincount(drawn.ravel(), minlength=batch * count).reshape(batch, count)


def _batches(resamples: int, draws_each: int, work_each: int) -> Iterable[int]:
    step = max(1, _BATCH_SIZE // draws_each)
    batches = (min(step, resamples - done) for done in range(0, resamples, step))
    if resamples * work_each < _DRAWS_WORTH_A_PROGRESS_BAR:
        return batches
    from tqdm import tqdm

    return tqdm(list(batches), desc="Resampling", unit="batch", leave=False)
