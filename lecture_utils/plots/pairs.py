"""Why the area under a ROC curve is a share of pairs."""

from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from lecture_utils.metrics.inputs import read_scores
from lecture_utils.metrics.ranking import threshold_sweep
from lecture_utils.plots import style

_MOST_PER_CLASS = 12
_WRITTEN = {1: "1", 0.5: "½", 0: "0"}


def pair_grid(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    names: tuple[str, str] = style.CLASS_NAMES,
    pos_label: Hashable = None,
    title: str = "Every positive against every negative",
    ax: Axes | None = None,
) -> Axes:
    """A tile per pair of a positive and a negative, with the ROC curve drawn over them.

    A tile holds 1 if the positive has the higher score, ½ for a tie, and otherwise 0.
    """
    truth, (scores,), _ = read_scores(y_true, pos_label, None, y_score=y_score)
    negatives, positives = np.sort(scores[~truth])[::-1], np.sort(scores[truth])[::-1]
    if not all(0 < len(side) <= _MOST_PER_CLASS for side in (negatives, positives)):
        raise ValueError(
            f"The grid has room for 1 to {_MOST_PER_CLASS} cases of each class, "
            f"not {len(negatives):,} negatives and {len(positives):,} positives."
        )
    points = np.greater.outer(positives, negatives) + np.equal.outer(positives, negatives) / 2
    width, height = 1 / len(negatives), 1 / len(positives)
    ax, colour = style.new_axes(ax, 4.6), style.MODEL_COLOURS[0]
    for (row, column), point in np.ndenumerate(points):
        x, y = column * width, row * height
        fill = to_rgba(colour, 0.04 + 0.3 * point)
        ax.add_patch(Rectangle((x, y), width, height, fc=fill, ec="white", linewidth=2))
        # Off centre, to stay clear of the diagonal that a tie draws.
        ax.text(x + 0.7 * width, y + 0.3 * height, _WRITTEN[point], ha="center", va="center")
    sweep = threshold_sweep(truth, scores)
    ax.plot(sweep.fpr, sweep.recall, color=colour, linewidth=3, label="ROC curve", clip_on=False)
    for axis, side in ((ax.xaxis, negatives), (ax.yaxis, positives)):
        axis.set_ticks((np.arange(len(side)) + 0.5) / len(side), [f"{s:.3g}" for s in side])
    ax.set(xlim=(0, 1), ylim=(0, 1), box_aspect=1, anchor="W")
    style.legend_beside(ax)
    return style.label_axes(ax, title, f"Score of the {names[0]}", f"Score of the {names[1]}")
