"""Curves that trace a ranking through every threshold."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from lecture_utils.metrics.areas import area, partial_area
from lecture_utils.metrics.confusion import confusion_at
from lecture_utils.metrics.inputs import Models, named_models
from lecture_utils.metrics.ranking import Ranking, rank
from lecture_utils.plots import style

_STEPS_DRAWN = 2000  # More than one a pixel.
_SQUARE_HEIGHT = 4.6
_BASELINE: dict[str, Any] = {"color": style.MUTED, "linewidth": 1.2, "linestyle": ":"}


def roc_curves(
    y_true: ArrayLike,
    y_score: Models,
    *,
    threshold: float | None = None,
    max_fpr: float = 1,
    shade: bool = False,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
    title: str = "ROC curve",
    ax: Axes | None = None,
) -> Axes:
    """True positive rate against false positive rate, with the area under each curve.

    `threshold` marks a point, `max_fpr` zooms in on the left, and `shade` fills the area.
    """
    ax = style.new_axes(ax, _SQUARE_HEIGHT)
    for name, scores, ranking, look in _ranked(y_true, y_score, pos_label, weights):
        if max_fpr == 1:
            label = f"{name}AUC {area(ranking, 'roc_auc'):.3f}"
        else:
            label = f"{name}area shown {partial_area(ranking, max_fpr):.4f}"
        sweep = ranking.at_every_score().thinned(round(_STEPS_DRAWN / max_fpr))
        ax.plot(sweep.fpr, sweep.recall, label=label, **look)
        if shade:
            ax.fill_between(sweep.fpr, sweep.recall, color=look["color"], alpha=0.13, linewidth=0)
        if threshold is not None:
            point = confusion_at(y_true, scores, threshold, pos_label=pos_label, weights=weights)
            _mark(ax, point.fpr, point.recall, look["color"], threshold)
    ax.plot([0, 1], [0, 1], label="chance", **_BASELINE)
    return _square(ax, title, "False positive rate", "True positive rate", max_fpr)


def roc_by_sample(
    samples: Mapping[str, tuple[ArrayLike, ArrayLike]],
    *,
    threshold: float | None = None,
    decimals: int | Sequence[int] = 3,
    title: str = "ROC curves",
    ax: Axes | None = None,
) -> Axes:
    """A ROC curve for each (truth, score), with its AUC to `decimals`: one number, or one each.

    A `threshold` puts a dot on each curve, at the rates that it gives there.
    """
    places = [decimals] * len(samples) if isinstance(decimals, int) else decimals
    ax = style.new_axes(ax, _SQUARE_HEIGHT)
    for number, (name, (truth, score)) in enumerate(samples.items()):
        ranking = rank(truth, score)
        sweep = ranking.at_every_score().thinned(_STEPS_DRAWN)
        label = f"{name}\nAUC {area(ranking, 'roc_auc'):.{places[number]}f}"
        ax.plot(sweep.fpr, sweep.recall, label=label, **style.line_style(number))
        if threshold is not None:
            counts = confusion_at(truth, score, threshold)
            colour = style.line_style(number)["color"]
            ax.scatter(counts.fpr, counts.recall, s=140, color=colour, zorder=3)
    ax.plot([0, 1], [0, 1], label="chance", **_BASELINE)
    return _square(ax, title, "False positive rate", "True positive rate")


def pr_curves(
    y_true: ArrayLike,
    y_score: Models,
    *,
    threshold: float | None = None,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
    title: str = "Precision-recall curve",
    ax: Axes | None = None,
) -> Axes:
    """Precision against recall, as steps, with each model's average precision (AP)."""
    ax = style.new_axes(ax, _SQUARE_HEIGHT)
    for name, scores, ranking, look in _ranked(y_true, y_score, pos_label, weights):
        sweep = ranking.at_every_score().thinned(_STEPS_DRAWN)
        # Precision is undefined at the first threshold; the first step starts from recall 0.
        precision = np.append(sweep.precision[1], sweep.precision[1:])
        label = f"{name}AP {area(ranking, 'average_precision'):.3f}"
        ax.step(sweep.recall, precision, where="pre", label=label, **look)
        if threshold is not None:
            point = confusion_at(y_true, scores, threshold, pos_label=pos_label, weights=weights)
            _mark(ax, point.recall, point.precision, look["color"], threshold)
    base_rate = sweep.base_rate[0]
    ax.plot([0, 1], [base_rate] * 2, label=f"chance\n(base rate {base_rate:.3f})", **_BASELINE)
    return _square(ax, title, "Recall", "Precision")


def gains_curves(
    y_true: ArrayLike,
    y_score: Models,
    *,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
    title: str = "Cumulative gains",
    ax: Axes | None = None,
) -> Axes:
    """The share of positives found against the share of cases flagged, best scores first."""
    ax = style.new_axes(ax, _SQUARE_HEIGHT)
    for name, _, ranking, look in _ranked(y_true, y_score, pos_label, weights):
        sweep = ranking.at_every_score().thinned(_STEPS_DRAWN)
        ax.plot(sweep.flagged_share, sweep.recall, label=name.strip() or "model", **look)
    ax.plot([0, sweep.base_rate[0], 1], [0, 1, 1], label="perfect", color=style.MUTED, linewidth=1)
    ax.plot([0, 1], [0, 1], label="chance", **_BASELINE)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return _square(ax, title, "Share of cases flagged", "Share of positives found")


def lift_curves(
    y_true: ArrayLike,
    y_score: Models,
    *,
    pos_label: Hashable = None,
    weights: ArrayLike | None = None,
    title: str = "Lift",
    ax: Axes | None = None,
) -> Axes:
    """Precision as a multiple of the base rate, against the share of cases flagged."""
    ax = style.new_axes(ax)
    for name, _, ranking, look in _ranked(y_true, y_score, pos_label, weights):
        sweep = ranking.at_every_score().thinned(_STEPS_DRAWN)
        # Across tied scores the gains curve is straight, so the lift is not.
        ends, is_wide = sweep.flagged_share, np.diff(sweep.flagged_share) > 0.01
        between = np.linspace(ends[:-1][is_wide], ends[1:][is_wide], 50)
        shares = np.union1d(ends, between)[1:]
        lift = np.interp(shares, ends, sweep.recall) / shares
        ax.plot(shares, lift, label=name.strip() or "model", **look)
    ax.plot([0, 1], [1, 1], label="chance", **_BASELINE)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_ylim(bottom=0)
    ax.grid(axis="y")
    style.legend_beside(ax)
    return style.label_axes(ax, title, "Share of cases flagged", "Lift (× the base rate)")


def _ranked(
    y_true: ArrayLike, y_score: Models, pos_label: Hashable, weights: ArrayLike | None
) -> Iterator[tuple[str, ArrayLike, Ranking, dict[str, Any]]]:
    """Each model's name as a line of the legend, its scores, its ranking and its look."""
    for number, (name, scores) in enumerate(named_models(y_score, "").items()):
        ranking = rank(y_true, scores, pos_label=pos_label, weights=weights)
        yield f"{name}\n".lstrip(), scores, ranking, style.line_style(number)


def _mark(ax: Axes, x: float, y: float, colour: str, threshold: float) -> None:
    label = f"threshold {threshold:.3g}"
    ax.plot(x, y, "o", markersize=10, color=colour, markeredgecolor="white", zorder=3, label=label)


def _square(ax: Axes, title: str, xlabel: str, ylabel: str, width: float = 1) -> Axes:
    ax.set(xlim=(-0.02 * width, 1.02 * width), ylim=(-0.02, 1.02), box_aspect=1, anchor="W")
    ax.grid()
    style.legend_beside(ax)
    return style.label_axes(ax, title, xlabel, ylabel)
