"""Do the probabilities come true? scikit-learn's reliability diagram, for several models."""

from collections.abc import Hashable
from itertools import cycle

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecture_utils.metrics.inputs import Models, named_models, read_scores
from lecture_utils.plots import style


def reliability_curves(
    y_true: ArrayLike,
    probabilities: Models,
    *,
    bins: int = 10,
    top: float = 1,
    pos_label: Hashable = None,
    title: str = "Do the probabilities come true?",
    ax: Axes | None = None,
) -> Axes:
    """A `CalibrationDisplay` of each named model, in bins of about equal counts.

    Both axes stop at `top`, since the probabilities of a rare class crowd into one corner.
    """
    from sklearn.calibration import CalibrationDisplay  # Slow to load, and only needed here.

    ax = style.new_axes(ax)
    models = named_models(probabilities)
    for number, (name, marker) in enumerate(zip(models, cycle("osD^"))):
        truth, (scores,), _ = read_scores(y_true, pos_label, None, y_score=models[name])
        look = style.line_style(number) | {"marker": marker, "markersize": 7}
        CalibrationDisplay.from_predictions(
            truth, scores, n_bins=bins, strategy="quantile", name=name, ax=ax, **look
        )
    limits = (-0.02 * top, 1.02 * top)
    ax.set(xlim=limits, ylim=limits)
    ax.grid()
    style.legend_beside(ax)
    return style.label_axes(ax, title, "Mean probability in the bin", "Share that was positive")
