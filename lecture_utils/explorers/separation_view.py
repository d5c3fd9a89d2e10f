"""The separation explorer: two classes pulled apart, with the ROC curve and its area following."""

from collections.abc import Hashable, Sequence
from decimal import Decimal
from statistics import NormalDist
from typing import Literal

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from lecture_utils.explorers import stills, tables
from lecture_utils.explorers.explorer import Explorer
from lecture_utils.explorers.stops import Stops, axis, counts_at, multiples, round_step
from lecture_utils.explorers.tables import Table
from lecture_utils.metrics.ranking import Ranking, rank
from lecture_utils.plots.style import CLASS_NAMES, OUTCOMES

_MOST_SHIFTS = 30
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")  # A tie counts half.
_MOST_BLOCKS = 10_000


def separation(
    y_true: ArrayLike | None = None,
    y_score: ArrayLike | None = None,
    *,
    pos_label: Hashable = None,
    names: Sequence[str] = CLASS_NAMES,
) -> Explorer:
    """Slide the positives' scores away from the negatives', and watch the ROC curve and AUC.

    With no data, the classes are two normal distributions with a standard deviation of 1.

    >>> separation()
    Separation explorer: negative and positive, starting at an AUC of 0.760
    """
    if y_true is None and y_score is None:
        table = _two_normals()
    elif y_true is None or y_score is None:
        raise TypeError("Give both y_true and y_score, or neither for two normal distributions.")
    else:
        table = _own_classes(rank(y_true, y_score, pos_label=pos_label))
    table["names"] = names = tables.class_names(names)
    auc = table["auc"][table["stops"]["start"]]
    summary = f"Separation explorer: {' and '.join(names)}, starting at an AUC of {auc}"
    return Explorer("separation", summary, table, _draw_still)


def _two_normals() -> Table:
    shifts = multiples(Decimal("0.1"), -2, 5)
    share_below = np.vectorize(NormalDist().cdf)
    x = np.arange(-35, 36) / 10
    hill = {"x": x.tolist(), "height": tables.percents(np.exp(-(x**2) / 2))}
    roc = []
    for shift in map(float, shifts):
        thresholds = shift / 2 + np.linspace(4, -4, 33)
        rates = 1 - share_below(thresholds), 1 - share_below(thresholds - shift)
        roc.append([tables.percents([0, *rate, 1]) for rate in rates])
    return {
        "label": "Gap between the means",
        "stops": {"text": [f"{shift:f}" for shift in shifts], "start": shifts.index(Decimal(1))},
        "axis": axis(-5, 8, most_ticks=7),
        "hills": [hill, hill],
        "roc": roc,
        # The AUC is the chance that positive less negative is above 0, and that has variance 2.
        "auc": tables.written(share_below(np.array(shifts, dtype=float) / np.sqrt(2)), ".3f"),
    }


def _own_classes(ranking: Ranking) -> Table:
    negatives, positives = (
        ranking.distinct.repeat(np.diff(own)[::-1]) for own in ranking.flagged[::-1]
    )
    tables.require_both_classes(len(positives), len(negatives))
    stops = Stops.over(ranking, steps=50)
    grid = stops.grid
    # Far enough each way to carry most of one class past most of the other.
    up = max(_near(negatives, 0.99) - _near(positives, 0.01), 0)
    down = max(_near(positives, 0.8) - _near(negatives, 0.2), 0)
    step = round_step((up + down or float(grid[-1] - grid[0])) / _MOST_SHIFTS)
    shifts = multiples(step, -down - float(step) / 2, up + float(step))

    roc, aucs = zip(
        *(_shifted(negatives, positives, float(shift)) for shift in shifts), strict=True
    )

    bins = counts_at(ranking, grid)
    x = np.repeat(bins.thresholds - (0.5 if stops.whole_scores else 0), 2).tolist()
    shares = -np.diff([bins.fpr, bins.recall])
    bars = np.repeat(shares / shares.max(), 2, axis=1)
    return {
        "label": "Added to each positive's score",
        "stops": {"text": [f"{shift:f}" for shift in shifts], "start": shifts.index(Decimal(0))},
        "axis": axis(float(grid[0] + shifts[0]), float(grid[-1] + shifts[-1]), most_ticks=7),
        "hills": [{"x": x, "height": tables.percents([0, *heights, 0])} for heights in bars],
        "roc": roc,
        "auc": aucs,
    }


def _shifted(
    negatives: NDArray, positives: NDArray, shift: float
) -> tuple[list[list[float | None]], str]:
    """The ROC curve and its area, once `shift` is added to each positive's score.

    Moving each block of positives to its lowest score, then to its highest, brackets the AUC. Only
    when the two differ in the digits shown do we need every row.
    """

    def auc_of(rows: NDArray | slice, sizes: NDArray | None = None) -> str:
        beaten = [negatives.searchsorted(positives[rows] + shift, side) for side in _SIDES]
        return f"{np.average(np.mean(beaten, axis=0), weights=sizes) / len(negatives):.3f}"

    ends, others = _block_ends(positives), _block_ends(negatives)
    auc, upper_bound = (auc_of(rows, np.diff(ends)) for rows in (ends[:-1], ends[1:] - 1))
    if auc != upper_bound:
        auc = auc_of(slice(None))

    blocks = Ranking.of(
        np.repeat([True, False], [len(ends) - 1, len(others) - 1]),
        np.append(positives[ends[:-1]] + shift, negatives[others[:-1]]),
        np.append(np.diff(ends), np.diff(others)),
    )
    sweep = counts_at(blocks, Stops.over(blocks).values[::-1])
    corners = np.diff(sweep.flagged, prepend=-1) > 0
    return [tables.percents(rate[corners]) for rate in (sweep.fpr, sweep.recall)], auc


def _block_ends(scores: NDArray) -> NDArray:
    return np.linspace(0, len(scores), min(len(scores), _MOST_BLOCKS) + 1).round().astype(int)


def _near(ascending: NDArray, quantile: float) -> float:
    return float(ascending[round(quantile * (len(ascending) - 1))])


def _draw_still(figure: Figure, table: Table) -> None:
    row = table["stops"]["start"]
    scores, roc = figure.subplots(1, 2, width_ratios=[2, 1])
    shifts = (0, float(table["stops"]["text"][row]))
    for hill, shift, outcome in zip(table["hills"], shifts, ("tn", "tp"), strict=True):
        x = np.add(hill["x"], shift)
        scores.fill_between(x, hill["height"], color=OUTCOMES[outcome].colour, alpha=0.6)
    scores.legend(scores.collections, table["names"], frameon=False, ncols=2, loc="upper right")
    scores.set(xlabel="Score", yticks=[], ylim=(0, 118))
    fpr, recall = table["roc"][row]
    stills.draw_curve(roc, fpr, recall, None)
    roc.set(title=f"AUC {table['auc'][row]}", xlabel="FPR", ylabel="TPR")
